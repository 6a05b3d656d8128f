import { createHash } from "node:crypto";

import type { Plugin } from "vite";

/** Adds a content security policy under which only the page's own script runs, and no request leaves it. */
export const policy: Plugin = {
  name: "policy",
  enforce: "post",
  generateBundle: {
    order: "post",
    handler(_, bundle) {
      const page = bundle["index.html"];
      if (page?.type !== "asset") throw new Error("there is no page");
      const html = page.source.toString();
      const script = /<script[^>]*>(.*?)<\/script>/s.exec(html)?.[1] ?? "";
      const directives = [
        "default-src 'none'",
        `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}' 'wasm-unsafe-eval'`,
        "worker-src blob:",
        // CodeMirror writes its own styles.
        "style-src 'unsafe-inline'",
        "font-src data:",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
      ];
      const tag = `<meta http-equiv="Content-Security-Policy" content="${directives.join("; ")}" />`;
      page.source = html.replace("<title>", `${tag}\n    <title>`);
    },
  },
};
