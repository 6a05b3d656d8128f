import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

import { virtual } from "./virtual.ts";

interface Package {
  name: string;
  folder: string;
}

const output = (command: string): string => {
  const [program = "", ...rest] = command.split(" ");
  return execFileSync(program, rest, { encoding: "utf8", maxBuffer: Infinity });
};

function crates(): Package[] {
  const target = "wasm32-unknown-unknown";
  const linked = output(`./cargo tree --locked --target ${target} --edges normal,no-proc-macro --prefix none`);
  const { packages } = JSON.parse(
    output(`./cargo metadata --locked --format-version 1 --filter-platform ${target}`),
  ) as {
    packages: { name: string; version: string; manifest_path: string }[];
  };
  return packages
    .filter(({ name, version }) => name !== "grundy-web" && linked.includes(`\n${name} v${version}`))
    .map(({ name, manifest_path }) => ({ name, folder: dirname(manifest_path) }));
}

function modules(): Package[] {
  const found = JSON.parse(output("npm query .prod")) as { name: string; path: string; private?: boolean }[];
  return found.filter((it) => !it.private).map(({ name, path }) => ({ name, folder: path }));
}

/** Where a package offers MIT among others, that is the one taken. */
function licence({ name, folder }: Package): string {
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying)/i.test(file));
  const file = files.find((file) => /mit/i.test(file)) ?? files[0];
  if (file) return readFileSync(join(folder, file), "utf8").trim();
  // Then its code opens with the notice.
  return /^\/\*!.*?\*\//s.exec(readFileSync(createRequire(import.meta.url).resolve(name), "utf8"))![0];
}

/** Each licence of what the page holds, with the packages that it covers. */
export const notices = virtual("notices", () => {
  const covered = new Map<string, Set<string>>();
  for (const bundled of [...crates(), ...modules()]) {
    const text = licence(bundled);
    covered.set(text, (covered.get(text) ?? new Set<string>()).add(bundled.name));
  }
  return [...covered].map(([text, names]) => ({ names: [...names], text }));
});
