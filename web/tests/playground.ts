// The built page, opened from disk.

import { type Locator, type Page, test as base, expect } from "@playwright/test";

export const FILE = new URL("../dist/index.html", import.meta.url);

export class Playground {
  constructor(readonly page: Page) {}

  async open(state?: Record<string, string>): Promise<void> {
    await this.page.goto(state ? `${FILE.href}#${new URLSearchParams({ v: "1", ...state }).toString()}` : FILE.href);
  }

  panel(name: string): Locator {
    return this.page.getByRole("region", { name, exact: true });
  }

  field(name: string): Locator {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** The entries in one row of the table. */
  row(index: number): Locator {
    return this.panel("Table").locator("tbody tr:has(th)").nth(index).locator("td");
  }
}

/** Each test also fails if the page throws, breaks its policy, or asks for anything but itself. */
export const test = base.extend<{ playground: Playground }>({
  playground: async ({ page }, run) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on(
      "request",
      (request) =>
        /^(blob:|data:)/.test(request.url()) || request.url().startsWith(FILE.href) || faults.push(request.url()),
    );
    await run(new Playground(page));
    expect(faults).toEqual([]);
  },
});
