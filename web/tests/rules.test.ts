import { expect } from "@playwright/test";

import { test } from "./playground.ts";

const texts = (row: string) => row.split(" ");

test("a typed rule gets its table and its law, and folds at the period", async ({ playground, page }) => {
  await playground.open();
  await playground.field("Rule").fill("");
  await page.keyboard.type("take {1, 3, 4}");
  await expect(playground.panel("Law")).toContainText("Period 7, from heap 0 on.");
  await expect(playground.panel("Law").locator(".stamp")).toHaveText("Proved");
  await playground.button("Fold at the period 7").click();
  await expect(playground.row(1)).toHaveText(texts("0 1 0 1 2 3 2"));
});

test("a heap of 10^18 keeps every digit", async ({ playground }) => {
  await playground.open({ rule: "n -> n/k .. n-1", "p.k": "3" });
  await playground.field("Heaps").fill("10^18 987654321987654321");
  await expect(playground.panel("Position")).toContainText("The first player wins.");
  await expect(playground.panel("Position")).toContainText("1000000000000000000 → 987654321987654321");
  await expect(playground.panel("Position")).toContainText("735847953435521016");
});

test("an error is marked in place, also after signs of several bytes, and can be mended", async ({
  playground,
  page,
}) => {
  await playground.open({ rule: "# 🎲\r\nn → n − 1 if n ≥ 3 ? 2" });
  await expect(page.locator(".cm-lintRange-error")).toHaveText("?");
  await expect(playground.panel("Rule")).toContainText("has no meaning here");
  await playground.field("Rule").press("Control+End");
  for (let count = 0; count < 4; count++) await page.keyboard.press("Backspace");
  await expect(playground.row(0).nth(3)).toHaveText("1");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
});

test("a fault that shows only in play is marked too", async ({ playground, page }) => {
  await playground.open({ rule: "n -> n/2 if n > 0" });
  await expect(page.locator(".cm-lintRange-error")).toHaveText("n/2");
});

test("an open parameter gives a conjecture that says so first, and a value gives a table", async ({ playground }) => {
  await playground.open({ rule: "take 1..isqrt(k*k)" });
  await expect(playground.panel("Law").locator(".answer")).toHaveText(
    /^Conjectured: this answer may be wrong\.g\(n\) = n % \(k \+ 1\)/,
  );
  await playground.field("k =").fill("{1,");
  await expect(playground.field("k =")).toHaveAttribute("aria-invalid", "true");
  await playground.field("k =").fill("4");
  await expect(playground.row(0).nth(9)).toHaveText("4");
  await expect(playground.panel("Law").locator(".stamp")).toHaveText("Proved");
});

test("examples on pairs, on lists, in misère play and with a win are shown", async ({ playground, page }) => {
  await playground.open({ to: "4" });
  for (const [name, row, entries] of [
    ["wythoff", 2, "2 0 1 5 3"],
    ["silver-dollar", 1, "– – 0 1 2"],
    ["misere-nim", 0, "N P N N N"],
    ["kruskal", 0, "0 1 2 win win"],
    ["three-heap-wythoff", 0, "1 2 0 4 5"],
  ] as const) {
    await page.getByLabel("Examples").selectOption(name);
    await playground.field("Up to").fill("4");
    await expect(playground.row(row)).toHaveText(texts(entries));
  }
});

test("where the values have no law, the losing positions may", async ({ playground }) => {
  await playground.open({ rule: "symmetric; (a, b) -> (a - 2*t, b + t) for t in 1..a/2" });
  await expect(playground.panel("Law")).toContainText("(a, b) is lost if");
});

test("the plot zooms by mouse and by keyboard, and the table follows", async ({ playground, page }) => {
  await playground.open({ rule: "take 1..n" });
  await expect(playground.row(0).first()).toHaveText("0");
  await playground.panel("Table").press("End");
  await expect(playground.row(-1).last()).toHaveText("999");
  await playground.panel("Table").press("Home");
  await playground.button("Zoom in").press("Enter");
  await playground.button("Move right").press("Enter");
  await expect(playground.row(0).first()).toHaveText("240");
  const plot = page.locator(".u-over");
  await plot.dblclick();
  await expect(playground.row(0).first()).toHaveText("0");
  const { x, y, width } = (await plot.boundingBox())!;
  await page.mouse.move(x + 0.51 * width, y + 50);
  await page.mouse.down();
  await page.mouse.move(x + 0.7 * width, y + 50, { steps: 3 });
  await page.mouse.up();
  await expect(playground.row(0).first()).toHaveText("500");
});

test("the program can be copied in each language", async ({ playground, page }) => {
  await playground.open({ rule: "take 1..3", do: "code" });
  for (const [language, opening] of [
    ["C++", "#include"],
    ["Python", "def "],
    ["Rust", "fn main"],
  ] as const) {
    await page.getByLabel(language, { exact: true }).check();
    await expect(playground.panel("Source code")).toContainText(opening);
    await playground.panel("Position").locator(".copy").click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain(opening);
  }
});
