// The figures of `docs/performance.md`. It needs the full build, and the native program of `cargo build --release`.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { expect } from "@playwright/test";

import { FILE, test } from "./playground.ts";

const NATIVE = process.env.GRUNDY ?? "../target/release/grundy";
const RUNS = 3;

/** Each gets a last digit, again and again. */
const TYPED = ["take 1..", "take squares; take ", "0.7", "n -> [a, n-a] for a in 1..n-1 if a != "];

/** The typed rules of `cargo bench`, each with its last heap. */
function tables(): [name: string, rule: string, last: string][] {
  const list = /const RULES.*?\n\];/s.exec(readFileSync("../benches/race/tables.rs", "utf8"))![0];
  return [...list.matchAll(/\("(.+)", "(.+)", ([\d_]+)\)/g)].map(([, name, rule, last]) => [name!, rule!, last!]);
}

test("size", () => {
  const page = readFileSync(FILE);
  console.log(`${(page.length / 1e6).toFixed(2)} MB, and ${(gzipSync(page).length / 1e6).toFixed(2)} MB gzipped`);
});

test("from a keystroke to the painted plot of 1,000 values", async ({ playground, page }) => {
  for (const start of TYPED) {
    await playground.open({ rule: `${start}7` });
    await expect(playground.row(0).first()).toBeVisible();
    const times: number[] = [];
    for (const digit of "234567234567234") {
      await playground.field("Rule").press("Control+End");
      await page.keyboard.press("Shift+ArrowLeft");
      await page.waitForTimeout(700);
      const stopwatch = await page.evaluateHandle(() => {
        const pressed = new Promise<number>((resolve) =>
          addEventListener("keydown", (key) => resolve(key.timeStamp), { once: true, capture: true }),
        );
        const drawn = new Promise((resolve) =>
          new MutationObserver(resolve).observe(document.querySelector(".canvas")!, { childList: true }),
        );
        const painted = drawn.then(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
        return { time: painted.then(async () => performance.now() - (await pressed)) };
      });
      await page.keyboard.press(digit);
      times.push(await stopwatch.evaluate(({ time }) => time));
    }
    times.sort((a, b) => a - b);
    console.log(
      `${start.padEnd(40)} median ${times[times.length >> 1]!.toFixed(0)} ms, worst ${times.at(-1)!.toFixed(0)} ms`,
    );
  }
});

test("tables of typed rules, against the native program on one thread", async ({ page }) => {
  const files = ["engine.js", "engine_bg.wasm"].map((file) => readFileSync(`pkg/${file}`, "base64"));
  const engine = await page.evaluateHandle(async ([glue, module]) => {
    const engine = (await import(`data:text/javascript;base64,${glue}`)) as typeof import("../pkg/engine.js");
    await engine.default({ module_or_path: `data:application/wasm;base64,${module}` });
    return engine;
  }, files);
  const ratios: number[] = [];
  for (const [name, rule, last] of tables()) {
    const [native, browser]: [number[], number[]] = [[], []];
    for (let round = 0; round < RUNS; round++) {
      const started = performance.now();
      const theirs = execFileSync(NATIVE, ["table", rule, "--to", last, "--summary", "--json", "--threads", "1"], {
        encoding: "utf8",
      });
      native.push(performance.now() - started);
      const request = JSON.stringify({ table: { game: { game: { text: rule } }, to: { text: last }, summary: true } });
      const { ours, time } = await engine.evaluate(({ run }, request) => {
        const started = performance.now();
        return { ours: run(request, 600_000, 2 ** 31)!, time: performance.now() - started };
      }, request);
      browser.push(time);
      expect(JSON.parse(ours)).toEqual({ report: JSON.parse(theirs) as unknown, fault: null });
    }
    const [theirs, ours, first] = [Math.min(...native), Math.min(...browser), browser[0]!];
    ratios.push(ours / theirs);
    const shown = (time: number) => `${time.toFixed(0).padStart(5)} ms`;
    console.log(
      `${name.padEnd(12)} ${shown(theirs)} ${shown(ours)} ${(ours / theirs).toFixed(1)}x (the first run: ${shown(first)})`,
    );
  }
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  console.log(`mean ${mean.toFixed(1)}x, worst ${Math.max(...ratios).toFixed(1)}x`);
});
