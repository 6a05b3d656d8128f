import type { VNode } from "preact";
import { useState } from "preact/hooks";

import type { Game } from "../engine/commands.ts";
import { LULL, question, useWork } from "../engine/work.ts";
import type { Shared } from "../link.ts";
import { Answer, Listing, Prose, Status } from "../parts/answers.tsx";
import { Choice, Copy, Field, Toggle } from "../parts/controls.tsx";

interface Props extends Shared {
  game: Game | null;
  /** The parameters that have a value, and could do without. */
  bound: string[];
  /** Only the losing positions are wanted, or known. */
  losing: boolean;
}

export function Code({ state, update, game, bound, losing }: Props): VNode {
  const [isOpen, setOpen] = useState(false);
  const [main, setMain] = useState(true);
  const [last, setLast] = useState("");
  const to = last.trim() ? { text: last } : undefined;
  const work = useWork(
    game && question("emit", { game, lang: state.lang, main, to, losing, keep: isOpen ? bound : [] }),
    LULL,
    JSON.stringify(game),
  );
  const { report } = work;
  return (
    <>
      <div class="controls">
        <Choice
          label="Language"
          options={{ cpp: "C++", python: "Python", rust: "Rust" }}
          value={state.lang}
          onChange={(lang) => update({ lang })}
        />
        <Toggle label="With input and output" checked={main} onChange={setMain} />
        {bound.length > 0 && <Toggle label={`For any ${bound.join(", ")}`} checked={isOpen} onChange={setOpen} />}
        <Field label="Heaps up to" placeholder="any" value={last} onChange={setLast} />
        {report && <Copy label="Copy code" text={() => report.source} />}
      </div>
      <Status work={work} doing="Writing the program" />
      {work.fault && work.fault.kind !== "input" && !to && (
        <p class="hint">Without a law, say how far the heaps go, and the program will fill a table.</p>
      )}
      {report && (
        <Answer grounds={report}>
          {report.warnings.map((warning) => (
            <p key={warning} class="fault">
              <Prose text={warning} />
            </p>
          ))}
          <Listing label="Source code" text={report.source} />
        </Answer>
      )}
    </>
  );
}
