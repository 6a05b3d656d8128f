import type { Plugin } from "vite";

/** Makes `virtual:NAME` a module whose default export is the value, as JSON. */
export function virtual(name: string, value: () => unknown): Plugin {
  return {
    name,
    resolveId: (id) => (id === `virtual:${name}` ? `\0${name}` : null),
    load: (id) => (id === `\0${name}` ? `export default ${JSON.stringify(value())}` : null),
  };
}
