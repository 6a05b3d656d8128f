// A conjecture is used only after its button is pressed.

import { expect } from "@playwright/test";

import { test } from "./playground.ts";

/** It takes 2, if that large number is indeed a prime. */
const DOUBTFUL = "take 1 + prime(2^89 - 1)";

test("a winner is guessed on request, for that position alone", async ({ playground }) => {
  await playground.open({ rule: DOUBTFUL, heaps: "7" });
  const panel = playground.panel("Position");
  await expect(panel.locator(".fault")).toContainText("It is only conjectured that the first player wins, by 7 -> 5");
  await expect(panel.locator(".answer")).toHaveCount(0);
  await panel.getByRole("button", { name: "Use the guess" }).click();
  await expect(panel.locator(".answer")).toContainText("Conjectured: this answer may be wrong.The first player wins.");
  await playground.field("Heaps").fill("8");
  await expect(panel.locator(".fault")).toContainText("It is only conjectured that the second player wins");
});

test("a guess holds for a whole game", async ({ playground }) => {
  await playground.open({ rule: DOUBTFUL, heaps: "11", do: "play" });
  await playground.panel("Position").getByRole("button", { name: "Use the guess" }).click();
  await playground.field("Move").fill("9");
  await playground.button("Play").click();
  await expect(playground.panel("Position").locator(".log")).toContainText("grundy heap 1");
});

test("a table, a program and a verdict are guessed on request", async ({ playground }) => {
  const asked: [Record<string, string>, string][] = [
    [{ rule: DOUBTFUL }, "Values"],
    [{ rule: "take 1..isqrt(k*k)", do: "code" }, "Position"],
    [{ tab: "judge", problem: "kruskal", input: `1 1 3 ${2n ** 89n + 9n}` }, "Output"],
  ];
  for (const [state, name] of asked) {
    await playground.open(state);
    await playground.panel(name).getByRole("button", { name: "Use the guess" }).click();
    await expect(playground.panel(name).locator(".stamp")).toHaveText("Conjectured");
  }
});
