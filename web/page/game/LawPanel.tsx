import type { VNode } from "preact";

import type { Law } from "../engine/commands.ts";
import type { Work } from "../engine/work.ts";
import type { Shared } from "../link.ts";
import { Answer, Formula, Status } from "../parts/answers.tsx";
import { Choice, Panel } from "../parts/controls.tsx";

/** The helpers, each on a line, and then the formula that uses them. */
function statement({ formula, subject, variables }: Law): string {
  const lines = (formula ?? "(too long to show)").split("; ");
  const head = subject === "values" ? `g(${variables.replace(/^\(|,?\)$/g, "")}) =` : `${variables} is lost if`;
  return [...lines.slice(0, -1), `${head} ${lines.at(-1)}`].join("\n");
}

export function LawPanel({
  state,
  update,
  law,
  obstacle,
}: Shared & { law: Work<Law>; obstacle: string | null }): VNode {
  const { report } = law;
  return (
    <Panel
      title="Law"
      class="law"
      controls={
        <Choice
          label="Law of"
          options={{ values: "Values", losing: "Losing positions" }}
          value={state.law}
          onChange={(law) => update({ law })}
        />
      }
    >
      {obstacle && <p class="hint">{obstacle}</p>}
      <Status work={law} doing="Looking for a law" />
      <div aria-live="polite">
        {report && (
          <Answer grounds={report}>
            <Formula text={statement(report)} />
            {report.subject !== state.law && <p>This tells the losing positions alone, not the values.</p>}
            {report.proved_to && (
              <p>
                <strong>This is shown only for the heaps up to {report.proved_to}, and may fail beyond.</strong>
              </p>
            )}
            {report.period && (
              <p>
                Period {report.period}
                {report.saltus !== "0" && ` and saltus ${report.saltus}`}, from heap {report.preperiod} on.
              </p>
            )}
          </Answer>
        )}
      </div>
    </Panel>
  );
}
