import type { VNode } from "preact";

import type { Fault, Outline } from "../engine/commands.ts";
import { type Work, question, useWork } from "../engine/work.ts";
import type { Shared } from "../link.ts";
import { Complaint, Prose, Status } from "../parts/answers.tsx";
import { Field, Panel, Toggle } from "../parts/controls.tsx";
import { Editor } from "./Editor.tsx";

/** A link could ask for a field for each of thousands. */
const MOST_FIELDS = 100;

const GUIDE = {
  "take {1, 3, 4}": "Take one of these amounts.",
  "take 1..n/2": "The heap is `n`. A range includes both ends, and `/` is exact.",
  "n -> n//2 if n > 0": "Replace the heap. Each line, or each `;`, adds moves.",
  "n -> [a, n-a] for a in 1..n-1": "Leave several heaps. `[k of x]` leaves k equal ones.",
  "(a, b) -> (a-t, b) for t in 1..a": "A game on pairs; `(*xs)` is a list. `symmetric` ignores their order.",
  "0.77": "An octal or hexadecimal code.",
  "take 1..k": "An unknown name is a parameter. Leave it empty, and the law keeps it.",
  "win if prime(n)": "Win at once by leaving such a heap.",
  "legal if n != 13": "Only such positions exist.",
  "let f(x) = isqrt(x) + 1":
    "A helper. Built in are `gcd`, `popcount`, `digits`, `divisors`, `primes`, `squares`, `powers(b)` and more.",
};

function Examples({ state, update }: Shared): VNode {
  const games = useWork(question("games", {})).report?.games ?? [];
  const examples = games.map(({ name, about, rule }) => ({ name, text: `# ${about}\n${rule}` }));
  const load = (rule: string): void =>
    update({ rule, parameters: new Map(), misere: "", to: "", length: "", fold: "", heaps: "" });
  return (
    <select
      aria-label="Examples"
      value={examples.find(({ text }) => text === state.rule)?.name ?? ""}
      onChange={(event) => load(examples.find(({ name }) => name === event.currentTarget.value)?.text ?? "")}
    >
      <option value="" disabled>
        Examples…
      </option>
      {examples.map(({ name }) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

interface Props extends Shared {
  outline: Work<Outline>;
  fault: Fault | null;
  /** The first parameter that has no value. */
  unbound?: string;
}

export function RulePanel({ state, update, outline, fault, unbound }: Props): VNode {
  const isMisereByRule = !state.misere && outline.report?.misere === true;
  const isOpen = fault !== null && unbound !== undefined && fault.message.includes(`\`${unbound}\` has no value`);
  return (
    <Panel title="Rule" controls={<Examples state={state} update={update} />}>
      <Editor
        text={state.rule}
        onChange={(rule) => update({ rule })}
        fault={fault}
        severity={isOpen ? "info" : "error"}
      />
      <div class="controls">
        {outline.latest?.parameters.slice(0, MOST_FIELDS).map(({ name, default: preset }) => {
          const value = state.parameters.get(name) ?? "";
          return (
            <Field
              key={name}
              label={`${name} =`}
              value={value}
              placeholder={preset ?? "any"}
              size={Math.min(Math.max((value || preset || "").length + 1, 6), 24)}
              aria-invalid={fault?.place?.origin === `parameter ${name}`}
              onChange={(value) => update({ parameters: new Map(state.parameters).set(name, value) })}
            />
          );
        })}
        <Toggle
          label="Misère: the last move loses"
          checked={state.misere !== "" || isMisereByRule}
          disabled={isMisereByRule}
          onChange={(isOn) => update({ misere: isOn ? "1" : "" })}
        />
      </div>
      <Status work={outline} doing="Reading the rule" />
      <div role="status" class="status">
        {fault && !outline.fault && <Complaint fault={isOpen ? { ...fault, kind: "unanswered" } : fault} />}
      </div>
      {outline.report?.codes.map((code) => (
        <p key={code} class="hint">
          {code}
        </p>
      ))}
      <details class="guide">
        <summary>How to write a rule</summary>
        <p>A rule lists the moves. A move changes one heap, and whoever cannot move loses.</p>
        <dl>
          {Object.entries(GUIDE).map(([code, meaning]) => (
            <div key={code}>
              <dt>{code}</dt>
              <dd>
                <Prose text={meaning} />
              </dd>
            </div>
          ))}
        </dl>
      </details>
    </Panel>
  );
}
