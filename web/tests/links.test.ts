import { expect } from "@playwright/test";

import { FILE, test } from "./playground.ts";

// People hold links like this one. It must never be edited, only joined by others.
const STORED =
  "#v=1&rule=take+S%3B+n+-%3E+n%2F%2F2+if+n+%3E+100&misere=1&to=50&length=3&fold=7&law=losing&heaps=9&do=play" +
  "&lang=rust&problem=kruskal&input=1%0A1+2%0A9863462&stones=4&p.S=%7B1%2C+3%2C+4%7D";

test("a link of format 1 opens", async ({ playground, page }) => {
  await page.goto(FILE.href + STORED);
  await expect(playground.field("S =")).toHaveValue("{1, 3, 4}");
  await expect(playground.row(7)).toHaveText(["N", "P"]);

  await expect(page.getByLabel("Heaps in play")).toHaveText("9");
  await page.getByLabel("Misère").uncheck();
  await expect(page.getByLabel("Losing positions")).toBeChecked();
  await page.getByLabel("Get the code").check();
  await expect(page.getByLabel("Rust")).toBeChecked();
  await page.getByLabel("Contest problems").check();
  await expect(playground.panel("Verdicts")).toHaveText("NO");
  await page.getByLabel("Tchoukaillon", { exact: true }).check();
  await expect(playground.button("Bin 3 holds 3")).toBeVisible();
});

test("the address and the copied link share the state", async ({ playground, page, context }) => {
  await playground.open();
  await playground.field("Rule").fill("take 1..k # 100% & a+b=c…");
  await playground.field("Heaps").fill("10^18 + 1");
  await playground.button("Copy link").click();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await expect(page).toHaveURL(link);
  const other = await context.newPage();
  await other.goto(link);
  await expect(other.getByRole("textbox", { name: "Rule" })).toHaveText("take 1..k # 100% & a+b=c…");
  await expect(other.locator(".move")).toContainText("1000000000000000001 → 1000000000000000000");
});

test("a link of a later format is not misread", async ({ playground, page }) => {
  await playground.open({ v: "2", rule: "take 7" });
  await expect(page.getByRole("alert")).toContainText("later release");
  await expect(playground.field("Rule")).not.toContainText("take 7");
});

test("markup stays text, typed or linked", async ({ playground, page }) => {
  const markup = `</script><b id="made">bold</b><img src="data:," onerror="document.title='ran'">`;
  await playground.open({
    rule: `take 1..k # ${markup}`,
    "p.k": "2",
    heaps: markup,
    to: markup,
    input: markup,
    stones: markup,
    lang: markup,
    do: "code",
  });
  await expect(playground.panel("Source code")).toContainText("bold");
  await page.getByLabel("Who wins?").check();
  await playground.field("Rule").fill(markup);
  await expect(playground.panel("Rule").locator(".fault")).toBeVisible();
  await expect(playground.field("Rule")).toHaveText(markup);
  await expect(page.locator("#made")).toHaveCount(0);
  await page.getByLabel("Contest problems").check();
  await expect(playground.panel("Output").locator(".fault")).toContainText("</script><b");
  await expect(page.locator("b")).toHaveCount(0);
  await expect(page).toHaveTitle("grundy playground");
});

test("the policy allows no request, and no other script", async ({ page }) => {
  await page.goto(FILE.href);
  const policy = await page.locator("meta[http-equiv]").getAttribute("content");
  expect(policy).toMatch(/^default-src 'none'; script-src 'sha256-\S+' 'wasm-unsafe-eval';/);
  expect(await page.evaluate(() => fetch("data:,").catch(() => "refused"))).toBe("refused");
});
