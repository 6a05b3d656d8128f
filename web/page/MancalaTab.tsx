import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

import type { Sowing } from "./engine/commands.ts";
import { question, useWork } from "./engine/work.ts";
import type { Shared } from "./link.ts";
import { Answer, Prose, Status } from "./parts/answers.tsx";
import { Field, Panel } from "./parts/controls.tsx";
import { Stones } from "./parts/Stones.tsx";

const SAMPLE = "21";
const MOST_BINS = 40;
/** Milliseconds between two moves when it plays by itself. */
const PACE = 600;

function outlook({ ending, clearable, next_move }: Sowing): string {
  if (ending)
    return { cleared: "The board is cleared.", stuck: "No bin can be played. Undo, and try the lowest bin." }[ending];
  return clearable ? `Bin ${next_move} is next.` : "This board can no longer be cleared.";
}

function Board({ stones }: { stones: string }): VNode {
  const [step, setStep] = useState<{ sown: number[]; bin?: number }>({ sown: [] });
  const [isRunning, setRunning] = useState(false);
  const bin = step.bin ? { text: String(step.bin) } : undefined;
  const work = useWork(question("mancala", { sow: { stones: { text: stones }, sown: step.sown, bin } }));
  const { report, latest: board } = work;
  useEffect(() => {
    if (!isRunning || !report) return;
    const { sown, next_move } = report;
    if (!next_move) return setRunning(false);
    const timer = setTimeout(() => setStep({ sown, bin: next_move }), PACE);
    return () => clearTimeout(timer);
  }, [isRunning, report]);
  if (!board) return <Status work={work} doing="Laying out the board" />;

  const { sown, next_move: next } = board;
  const last = board.refusal ? 0 : (sown.at(-1) ?? 0);
  // Emptied bins stay on the board.
  const bins = Math.min(
    sown.reduce((most, bin) => Math.max(most, bin), board.bins.length),
    MOST_BINS,
  );
  const rest = Number(board.length) - bins;
  return (
    <Answer grounds={board}>
      <p class="verdict" role="status">
        {outlook(board)}
      </p>
      <div class="controls">
        <button
          type="button"
          class="primary"
          disabled={!next}
          onClick={() => setStep({ sown, bin: next ?? undefined })}
        >
          Sow
        </button>
        <button type="button" disabled={!next} onClick={() => setRunning(!isRunning)}>
          {isRunning ? "Pause" : "Play it out"}
        </button>
        <button type="button" disabled={!sown.length} onClick={() => setStep({ sown: sown.slice(0, -1) })}>
          Undo
        </button>
        <button type="button" disabled={!sown.length} onClick={() => setStep({ sown: [] })}>
          Start again
        </button>
      </div>
      <div class="board">
        <div class="store">
          <Stones count={sown.length} />
          <strong>{sown.length}</strong>
          <small>store</small>
        </div>
        <div class="bins">
          {Array.from({ length: bins }, (_, index) => {
            const [number, count] = [index + 1, board.bins[index] ?? 0];
            return (
              <button
                key={index}
                type="button"
                class={`bin ${board.playable.includes(number) ? "playable" : ""} ${number < last ? "sown" : ""}`}
                aria-label={`Bin ${number} holds ${count}`}
                onClick={() => setStep({ sown, bin: number })}
              >
                <Stones count={count} />
                <strong>{count}</strong>
                <small>bin {number}</small>
              </button>
            );
          })}
        </div>
      </div>
      {rest > 0 && <p class="hint">And {rest} more bins.</p>}
      {board.refusal && (
        <p class="fault input" role="alert">
          <Prose text={board.refusal} />
        </p>
      )}
      <Status work={work} doing="Sowing" />
    </Answer>
  );
}

export function MancalaTab({ state, update }: Shared): VNode {
  const stones = state.stones.trim() || SAMPLE;
  return (
    <Panel
      title="Tchoukaillon"
      class="mancala"
      controls={
        <Field
          label="Stones"
          size={10}
          placeholder={SAMPLE}
          value={state.stones}
          onChange={(stones) => update({ stones })}
        />
      }
    >
      <p>
        A bin that holds as many stones as its number may be emptied: one stone goes into each lower bin, and the last
        into the store. Get them all into the store.
      </p>
      <Board key={stones} stones={stones} />
    </Panel>
  );
}
