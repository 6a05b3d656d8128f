// The README's picture.

import { expect } from "@playwright/test";

import { test } from "./playground.ts";

test.use({ viewport: { width: 1280, height: 938 }, deviceScaleFactor: 1.25 });

test("screenshot", async ({ playground, page }) => {
  await playground.open();
  await expect(page.locator(".stamp")).toHaveCount(3);
  await page.screenshot({ path: "../docs/pictures/playground.png" });
});
