import type { VNode } from "preact";

import type { Law } from "../engine/commands.ts";
import type { Work } from "../engine/work.ts";
import type { Shared } from "../link.ts";
import { Answer, Formula, Hint, Status } from "../parts/answers.tsx";
import { Choice, Panel } from "../parts/controls.tsx";

interface Props extends Shared {
  law: Work<Law>;
  /** Misère play has outcomes, and no values. */
  hasValues: boolean;
  /** Why there can be no law. */
  obstacle: string | null;
}

export function LawPanel({ state, update, law, hasValues, obstacle }: Props): VNode {
  const { report } = law;
  return (
    <Panel
      title="Law"
      class="law"
      controls={
        hasValues && (
          <Choice
            label="Law of"
            options={{ values: "Values", losing: "Losing positions" }}
            value={state.law}
            onChange={(law) => update({ law })}
          />
        )
      }
    >
      {obstacle && <Hint text={obstacle} />}

      <div aria-live="polite">
        {report && (
          <Answer grounds={report}>
            <Formula text={report.text} />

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
      <Status work={law} doing={report ? "Looking for a law of the values" : "Looking for a law"} />
    </Panel>
  );
}
