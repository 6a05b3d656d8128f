import type { VNode } from "preact";

/** More than this are not drawn. */
const MOST = 40;

/** A picture of a number that also stands in the text. `onTake` hears how many stones lie before the one clicked. */
export function Stones({ count, onTake }: { count: number; onTake?: (left: number) => void }): VNode {
  return (
    <span class={onTake ? "stones takable" : "stones"} aria-hidden="true">
      {Array.from({ length: count <= MOST ? count : 0 }, (_, index) => (
        <i key={index} onClick={() => onTake?.(index)} />
      ))}
    </span>
  );
}
