import type { Game, Move, Part, Text } from "../engine/commands.ts";

/** A position of a game, to solve or to play. */
export interface Setup {
  game: Game;
  heaps: Text;
}

export const partText = ({ position, copies }: Part): string =>
  copies === "1" ? position : `${copies} of ${position}`;

export function moveText({ from, to }: Move): string {
  const left = to.map(partText).join(", ");
  const isLone = to.length === 1 && to[0]?.copies === "1" && !left.includes("..");
  return `${from} → ${isLone ? left : `[${left}]`}`;
}
