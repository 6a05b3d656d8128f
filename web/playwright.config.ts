import { execSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "tests",
  workers: 2,
  fullyParallel: true,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: { launchOptions: { executablePath }, permissions: ["clipboard-read", "clipboard-write"] },
  projects: [
    { name: "tests", testMatch: "*.test.ts" },
    { name: "bench", testMatch: "bench.ts", workers: 1 },
    { name: "screenshot", testMatch: "screenshot.ts" },
  ],
});
