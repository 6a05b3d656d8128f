// How every answer, and every lack of one, is shown.

import type { ComponentChildren, VNode } from "preact";

import type { Fault, Grounds } from "../engine/commands.ts";
import { type Work, stopAll } from "../engine/work.ts";

/** More text than this would make the page slow. */
const LONGEST_TEXT = 50_000;
const LONGEST_QUOTE = 40;

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The engine's words, in which backticks mark code. */
export function Prose({ text }: { text: string }): VNode {
  return <>{text.split("`").map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}</>;
}

export function Hint({ text }: { text: string }): VNode {
  return (
    <p class="hint">
      <Prose text={text} />
    </p>
  );
}

/** A law in the lines that the engine gives it. */
export function Formula({ text }: { text: string }): VNode {
  return (
    <div class="formula">
      {text.split("\n").map((line) => (
        <p>{line}</p>
      ))}
    </div>
  );
}

/** An answer with how it is known. A conjecture says so before anything else. */
export function Answer({ grounds, children }: { grounds: Grounds; children: ComponentChildren }): VNode {
  return (
    <div class={`answer ${grounds.evidence}`}>
      {grounds.evidence === "conjectured" && (
        <p class="warning">
          <strong>Conjectured:</strong> this answer may be wrong.
        </p>
      )}
      {children}
      <p class="grounds">
        <strong class="stamp">{capitalised(grounds.evidence)}</strong> <Prose text={grounds.reason ?? ""} />
      </p>
    </div>
  );
}

export function Complaint({ fault, children }: { fault: Fault; children?: ComponentChildren }): VNode {
  const isForTerminal = /`(-|grundy)|shell/.test(fault.cure ?? "");
  const notes = (fault.notes ?? []).filter((note) => !note.includes("`--"));
  const details = [...notes, ...(fault.cure && !isForTerminal ? [fault.cure] : [])];
  return (
    <div class={`fault ${fault.kind}`}>
      <p>
        <strong>
          <Prose text={capitalised(fault.message)} />
        </strong>
      </p>
      {details.map((detail) => (
        <p key={detail}>
          <Prose text={capitalised(detail)} />
        </p>
      ))}
      {children}
    </div>
  );
}

/** Shows work in progress with a way to stop it, or else its fault, quoted from `input`, with a way to try again. */
export function Status({ work, doing, input }: { work: Work<unknown>; doing: string; input?: string }): VNode {
  const { fault, nextSeconds } = work;
  const quoted = fault?.place && input?.slice(fault.place.from, fault.place.to).slice(0, LONGEST_QUOTE);
  return (
    <div class="status" role="status">
      {work.isBusy && (
        <p class="busy">
          {doing}…
          <button type="button" onClick={stopAll}>
            Stop
          </button>
        </p>
      )}
      {fault && (
        <Complaint fault={fault}>
          {quoted && (
            <p>
              The place: <code>{quoted}</code>
            </p>
          )}
          {fault.kind === "conjectured" && (
            <button type="button" onClick={work.guess}>
              Use the guess
            </button>
          )}
          {["time", "stopped", "crash"].includes(fault.kind) && (
            <button type="button" onClick={work.retry}>
              {fault.kind === "time" ? `Allow ${nextSeconds / 60} min` : "Try again"}
            </button>
          )}
        </Complaint>
      )}
    </div>
  );
}

export function Listing({ label, text }: { label: string; text: string }): VNode {
  return (
    <pre class="listing" role="region" aria-label={label} tabIndex={0}>
      {text.slice(0, LONGEST_TEXT)}
      {text.length > LONGEST_TEXT && <em>{"\n"}… Copy it to get the rest.</em>}
    </pre>
  );
}
