import { execFileSync } from "node:child_process";

import { virtual } from "./virtual.ts";

/** The WebAssembly module in base 64. It is packed by `xz` first, which leaves 28% less than a host's gzip would. */
export const engine = virtual("engine", () =>
  execFileSync("xz", ["--stdout", "--check=crc32", "pkg/engine_bg.wasm"], { encoding: "base64", maxBuffer: Infinity }),
);
