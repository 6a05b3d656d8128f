import { defineConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

import { engine } from "./plugins/engine.ts";
import { notices } from "./plugins/notices.ts";
import { policy } from "./plugins/policy.ts";

export default defineConfig({
  plugins: [engine, notices, viteSingleFile(), policy],
  build: { modulePreload: false },
});
