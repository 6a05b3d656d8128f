// The state of the page, and its form in the address. `docs/playground.md` states that form, and it is promised.

import { useCallback, useEffect, useState } from "preact/hooks";

const VERSION = "1";
/** A judge's input may be megabytes, which no address can hold. */
const LONGEST_INPUT = 2000;

/** What a key means when a link leaves it out. These can never change. */
const ABSENT = {
  tab: "game",
  rule: "",
  misere: "",
  to: "",
  length: "",
  fold: "",
  law: "values",
  heaps: "",
  do: "solve",
  lang: "cpp",
  problem: "blackboard",
  input: "",
  stones: "",
};

/** The keys that take one of a few words. */
const WORDS: Partial<Record<string, string[]>> = {
  tab: ["game", "judge", "mancala"],
  misere: ["1"],
  law: ["values", "losing"],
  do: ["solve", "play", "code"],
  lang: ["cpp", "python", "rust"],
  problem: ["blackboard", "root-nim", "furlo", "kruskal", "mancala"],
};

export type State = typeof ABSENT & { parameters: Map<string, string> };

export interface Shared {
  state: State;
  update: (changes: Partial<State>) => void;
}

const WELCOME: State = {
  ...ABSENT,
  rule: "# Replace a heap n by a smaller one, at least n/k.\nn -> n/k .. n-1",
  parameters: new Map([["k", "3"]]),
  heaps: "10^18 987654321987654321",
};

/** Null for a link of a later release. */
function read(hash: string): State | null {
  const pairs = new URLSearchParams(hash.slice(1));
  if (!pairs.has("v")) return WELCOME;
  if (pairs.get("v") !== VERSION) return null;
  const state: State = { ...ABSENT, parameters: new Map() };
  for (const [key, value] of pairs) {
    if (key.startsWith("p.")) state.parameters.set(key.slice(2), value);
    else if (Object.hasOwn(ABSENT, key) && (WORDS[key]?.includes(value) ?? true)) {
      // The editor counts a line end as one character, and a field of one line would drop it.
      state[key as keyof typeof ABSENT] = value.replace(/\r\n?|\n/g, key === "rule" || key === "input" ? "\n" : " ");
    }
  }
  return state;
}

export function address(state: State): string {
  const pairs = new URLSearchParams({ v: VERSION });
  for (const key of Object.keys(ABSENT) as (keyof typeof ABSENT)[]) {
    if (state[key] !== ABSENT[key] && (key !== "input" || state.input.length <= LONGEST_INPUT))
      pairs.set(key, state[key]);
  }
  for (const [name, value] of state.parameters) if (value) pairs.set(`p.${name}`, value);
  // Chat programs take a last `.` or `*` for the sentence's own.
  return new URL(`#${pairs.toString().replace(/[.*]$/, (sign) => (sign === "." ? "%2E" : "%2A"))}`, location.href).href;
}

export function useLink(): Shared & { isTooNew: boolean } {
  const [state, setState] = useState(() => read(location.hash));
  useEffect(() => {
    const follow = (): void => setState(read(location.hash));
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  useEffect(() => {
    if (!state || state === WELCOME) return;
    // Safari refuses an address for every keystroke.
    const timer = setTimeout(() => history.replaceState(null, "", address(state)), 400);
    return () => clearTimeout(timer);
  }, [state]);
  const update = useCallback((changes: Partial<State>) => setState((old) => ({ ...(old ?? WELCOME), ...changes })), []);
  return { state: state ?? WELCOME, update, isTooNew: !state };
}
