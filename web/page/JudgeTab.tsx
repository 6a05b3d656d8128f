import type { VNode } from "preact";

import { LULL, question, useWork } from "./engine/work.ts";
import type { Shared } from "./link.ts";
import { Answer, Listing, Prose, Status } from "./parts/answers.tsx";
import { Copy, Panel } from "./parts/controls.tsx";

const ROOT_NIM =
  "Replace a heap by a smaller one between its fourth root and its square root. The input is `n`, then n heaps.";

const PROBLEMS: Record<string, { title: string; about: string; sample: string }> = {
  blackboard: {
    title: "Blackboard (51NOD 1661)",
    about:
      "Replace a number x by a smaller one that is at least x/k. Each case is `n k`, then n numbers. The output is `Bob`, or `Alice i y` with a winning move.",
    sample: "4 2\n2 3 3 3",
  },
  "root-nim": {
    title: "Root nim (Baekjoon 16887)",
    about: `${ROOT_NIM} The output is \`koosaga\` if the first player wins, and otherwise \`cubelover\`.`,
    sample: "3\n777777777777 6724 16",
  },
  furlo: {
    title: "Root nim (Codeforces 255E)",
    about: `${ROOT_NIM} The output is \`Furlo\` if the first player wins, and otherwise \`Rublo\`.`,
    sample: "3\n777777777777 6724 16",
  },
  kruskal: {
    title: "Kruskal (Baekjoon 27852)",
    about:
      "Take 1 to K from a heap, and win if any heap is then prime. The input is `T`, then T times `N K` and N heaps. The output is `YES` or `NO` for the first player.",
    sample: "2\n3 3\n48 15 4\n2 3\n51 51",
  },
  mancala: {
    title: "Mancala (Baekjoon 10435)",
    about:
      "Find the Tchoukaillon board of N stones that can be cleared. The input is `P`, then P times `K N`. The output is `K B` and the B bins, ten to a line.",
    sample: "2\n1 4\n2 57",
  },
};

export function JudgeTab({ state, update }: Shared): VNode {
  const { about, sample } = PROBLEMS[state.problem]!;
  const work = useWork(question("judge", { name: state.problem, input: { text: state.input || sample } }), LULL);
  const output = work.report?.verdicts.map((verdict) => `${verdict}\n`).join("");
  return (
    <div class="judge">
      <Panel
        title="Input"
        controls={
          <select
            aria-label="Problem"
            value={state.problem}
            onChange={(event) => update({ problem: event.currentTarget.value })}
          >
            {Object.entries(PROBLEMS).map(([name, { title }]) => (
              <option key={name} value={name}>
                {title}
              </option>
            ))}
          </select>
        }
      >
        <p>
          <Prose text={about} />
        </p>
        <textarea
          aria-label="The judge’s input"
          rows={12}
          wrap="off"
          spellcheck={false}
          placeholder={sample}
          value={state.input}
          onInput={(event) => update({ input: event.currentTarget.value })}
        />
        <p class="hint">Paste the judge’s input. Sizes beyond its limits work too.</p>
      </Panel>
      <Panel
        title={state.input ? "Output" : "Output for the sample"}
        controls={output && <Copy label="Copy output" text={() => output} />}
      >
        {work.report && output && (
          <Answer grounds={work.report}>
            <Listing label="Verdicts" text={output} />
          </Answer>
        )}
        <Status work={work} doing="Solving" input={state.input} />
      </Panel>
    </div>
  );
}
