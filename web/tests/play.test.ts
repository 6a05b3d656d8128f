import { expect } from "@playwright/test";

import { test } from "./playground.ts";

test("a game is played out by keyboard, with a refusal, a hint and an undo", async ({ playground, page }) => {
  await playground.open({ rule: "take 1..3", heaps: "10", do: "play" });
  const heaps = page.getByLabel("Heaps in play");
  const play = async (move: string) => {
    await expect(playground.panel("Position").locator(".busy")).toHaveCount(0);
    await playground.field("Move").pressSequentially(`${move}\n`);
  };
  await play("take 5");
  await expect(playground.panel("Position")).toContainText("take 5 is refused");
  await play("take 1");
  await expect(heaps).toHaveText("8");
  await playground.button("Undo").press("Enter");
  await expect(heaps).toHaveText("10");
  await playground.button("Hint").press("Enter");
  await expect(playground.panel("Position").locator(".fault")).toContainText("8");
  for (const left of ["8", "4", "0"]) await play(left);
  await expect(playground.panel("Position")).toContainText("You win.");
  await expect(page.getByLabel("Moves so far").locator("li")).toHaveCount(5);
});

test("the engine can start, and a click takes stones", async ({ playground, page }) => {
  await playground.open({ rule: "take 1..3", heaps: "5", do: "play" });
  await playground.button("Let grundy start").click();
  await expect(page.getByLabel("Heaps in play")).toHaveText("4");
  await page.locator(".stones i").last().click();
  await expect(playground.panel("Position")).toContainText("grundy wins.");
});

test("the judge answers its samples, and names the line of a broken case", async ({ playground, page }) => {
  await playground.open({ tab: "judge" });
  const verdicts = {
    blackboard: /^Alice/,
    "root-nim": "koosaga",
    furlo: "Furlo",
    mancala: /^1 3\s0 1 3\s2 12\s/,
    kruskal: "YES NO",
  };
  for (const [problem, verdict] of Object.entries(verdicts)) {
    await page.getByLabel("Problem", { exact: true }).selectOption(problem);
    await expect(playground.panel("Verdicts")).toHaveText(verdict);
  }
  await playground.field("The judge’s input").fill("2\n1 2\n9863462\n1 x");
  await expect(playground.panel("Output")).toContainText("Line 4");
  await expect(playground.panel("Verdicts")).toHaveText("NO");
});

test("a Tchoukaillon board is sown move by move", async ({ playground, page }) => {
  await playground.open({ tab: "mancala", stones: "4" });
  await playground.button("Bin 2 holds 1").click();
  await expect(page.getByRole("alert")).toBeVisible();
  await playground.button("Sow").click();
  await expect(playground.button("Bin 2 holds 2")).toBeVisible();
  await playground.button("Play it out").click();
  await expect(page.getByText("The board is cleared.")).toBeVisible();
});

test("nothing is wider than a phone", async ({ playground, page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await playground.open();
  await expect(page.locator(".nim-sum").first()).toBeVisible();
  for (const tab of ["Play it", "Get the code", "Contest problems", "Tchoukaillon"]) {
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await page.getByLabel(tab, { exact: true }).check();
    await expect(page.locator(".busy")).toHaveCount(0);
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
