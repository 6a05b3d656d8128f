import type { VNode } from "preact";

import type { Range, View } from "./pictures.ts";
import { type Sheet, isLost } from "./sheet.ts";

/** A larger table would hold up typing. Zooming the plot brings in the rest. */
const MOST_CELLS = 1000;
const MOST_COLUMNS = 40;

const upTo = ([first, last]: Range, most: number): number[] =>
  Array.from({ length: Math.min(last - first + 1, most) }, (_, index) => first + index);

/** The entries in view, from its first corner on. */
export function Numbers({ sheet, view }: { sheet: Sheet; view: View }): VNode {
  const { entries, names, isFolded } = sheet;
  const columns = upTo(view.x, MOST_COLUMNS);
  const rows = upTo(view.y, Math.floor(MOST_CELLS / columns.length));
  const isCut = columns.at(-1)! < view.x[1] || rows.at(-1)! < view.y[1];
  return (
    <div class="scroller numbers" role="region" aria-label="Table" tabIndex={0}>
      <table>
        {isCut && <caption>Zoom the plot to see the rest.</caption>}
        <thead>
          <tr>
            <th>{isFolded ? names[0] : names.join(" \\ ")}</th>
            {columns.map((x) => (
              <th scope="col">{isFolded ? `+${x}` : x}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((y) => (
            <tr>
              <th scope="row">{isFolded ? y * sheet.columns : y}</th>
              {columns.map((x) => {
                const entry = entries[y * sheet.columns + x];
                return entry !== undefined && <td class={isLost(entry) ? "lost" : undefined}>{entry ?? "–"}</td>;
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
