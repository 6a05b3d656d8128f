import { expect } from "@playwright/test";

import { test } from "./playground.ts";

const ENDLESS = "n -> n - 1 if all(isqrt(t * t) == t for t in 0..10^15 + n)";

test("Stop ends a rule that never finishes", async ({ playground, page }) => {
  await playground.open({ rule: ENDLESS });
  await playground.panel("Values").getByRole("button", { name: "Stop" }).click();
  for (const name of ["Values", "Law", "Position"]) await expect(playground.panel(name)).toContainText("Stopped");
  // The two that wait for work remain, at most.
  await expect.poll(() => page.workers().length).toBeLessThanOrEqual(2);
});

test("typing ends it too", async ({ playground }) => {
  await playground.open({ rule: ENDLESS });
  await expect(playground.panel("Law")).toContainText("Looking for a law");
  await playground.field("Rule").fill("take 1..2");
  await expect(playground.panel("Law")).toContainText("g(n) = n % 3");
});

test("a worker that dies is replaced, with a message", async ({ playground }) => {
  await playground.open({ rule: "let f(x) = 1 if x == 0 else max(1, f(x - 1)); take f(9000 + n)" });
  await expect(playground.page.getByText("The engine crashed, and has been started again").first()).toBeVisible();
  await playground.field("Rule").fill("take 1..2");
  await expect(playground.row(0).nth(5)).toHaveText("2");
});

test("an answer of billions of numbers is refused", async ({ playground }) => {
  await playground.open({ tab: "judge", problem: "mancala", input: "1 1 1000000000000000000" });
  await expect(playground.panel("Output")).toContainText("too long for this page");
});
