import type { VNode } from "preact";
import { useState } from "preact/hooks";

import type { View } from "./pictures.ts";
import { type Sheet, isLost } from "./sheet.ts";

// Laying out a thousand cells would hold up typing, so only the rows near the scroll are in the page.
const ROWS_AT_ONCE = 12;
const ROWS_ABOVE = 2;
const ROW_PIXELS = 22;
const MOST_COLUMNS = 100;

const counting = (first: number, count: number): number[] => Array.from({ length: count }, (_, index) => first + index);

/** The entries that the plot has in view. */
export function Numbers({ sheet, view }: { sheet: Sheet; view: View }): VNode {
  const [scrolled, setScrolled] = useState(0);
  const { entries, names, isFolded } = sheet;
  const [width, height] = [view.x[1] - view.x[0] + 1, view.y[1] - view.y[0] + 1];
  const skipped = Math.max(Math.min(scrolled - ROWS_ABOVE, height - ROWS_AT_ONCE), 0);
  const columns = counting(view.x[0], Math.min(width, MOST_COLUMNS));
  const rows = counting(view.y[0] + skipped, Math.min(height, ROWS_AT_ONCE));
  return (
    <div
      class="scroller numbers"
      role="region"
      aria-label="Table"
      tabIndex={0}
      onScroll={(event) => setScrolled(Math.floor(event.currentTarget.scrollTop / ROW_PIXELS))}
    >
      <table style={{ lineHeight: `${ROW_PIXELS}px` }}>
        <thead>
          <tr>
            <th>{isFolded ? names[0] : names.join(" \\ ")}</th>
            {columns.map((x) => (
              <th scope="col">{isFolded ? `+${x}` : x}</th>
            ))}
            {width > MOST_COLUMNS && <th>… zoom the plot for more</th>}
          </tr>
        </thead>
        <tbody>
          <tr aria-hidden="true" style={{ height: `${skipped * ROW_PIXELS}px` }} />
          {rows.map((y) => (
            <tr>
              <th scope="row">{isFolded ? y * sheet.columns : y}</th>
              {columns.map((x) => {
                const entry = entries[y * sheet.columns + x];
                return entry !== undefined && <td class={isLost(entry) ? "lost" : undefined}>{entry ?? "–"}</td>;
              })}
            </tr>
          ))}
          <tr aria-hidden="true" style={{ height: `${(height - skipped - rows.length) * ROW_PIXELS}px` }} />
        </tbody>
      </table>
    </div>
  );
}
