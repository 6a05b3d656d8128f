import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";

import type { Picture, Range, View } from "./pictures.ts";

/** Ticks fall on whole numbers only. */
const INCREMENTS = Array.from({ length: 300 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();
const FEWEST_IN_SIGHT = 4;

const tickText = (tick: number | null): string =>
  tick === null ? "" : tick < 1e6 ? String(tick) : tick.toExponential();

/** The range of this many numbers around `middle`, pushed inside `bounds`. */
function around(middle: number, count: number, bounds: Range): Range {
  const span = Math.min(Math.max(Math.round(count), FEWEST_IN_SIGHT) - 1, bounds[1] - bounds[0]);
  const first = Math.min(Math.max(Math.round(middle - span / 2), bounds[0]), bounds[1] - span);
  return [first, first + span];
}

/** Scales a view about its first corner, and shifts it by halves of itself. */
function moved(view: View, whole: View, { scale = 1, x = 0, y = 0 }): View {
  const along = ([first, last]: Range, shift: number, bounds: Range): Range => {
    const count = Math.round((last - first + 1) * scale);
    return around(first + (count - 1) / 2 + (shift * count) / 2, count, bounds);
  };
  return { x: along(view.x, x, whole.x), y: along(view.y, y, whole.y) };
}

/** The size of an element, which is also given afresh when the fonts arrive or the colours change. */
function useCanvasSize(element: { current: HTMLElement | null }): { width: number; height: number } | null {
  const [size, setSize] = useState<{ width: number; height: number } | null>(null);
  useEffect(() => {
    const box = element.current!;
    const measure = (): void => setSize({ width: box.clientWidth, height: box.clientHeight });
    const [observer, scheme] = [new ResizeObserver(measure), matchMedia("(prefers-color-scheme: dark)")];
    observer.observe(box);
    scheme.addEventListener("change", measure);
    void document.fonts.ready.then(measure);
    return () => {
      observer.disconnect();
      scheme.removeEventListener("change", measure);
    };
  }, [element]);
  return size;
}

interface Props {
  picture: Picture;
  view: View;
  onView: (view: View) => void;
  /** The legend. */
  children: ComponentChildren;
}

export function Plot({ picture, view, onView, children }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  const size = useCanvasSize(box);
  const [reading, setReading] = useState("");
  const { whole, isGrid, labels } = picture;

  useLayoutEffect(() => {
    if (!size) return;
    const style = getComputedStyle(box.current!);
    const palette = (name: string): string => style.getPropertyValue(name);
    const font = `12px ${palette("--mono")}`;
    const axis = (label: string, meaning: (tick: number) => number | null): uPlot.Axis => ({
      label,
      font,
      labelFont: font,
      labelSize: 18,
      stroke: palette("--faint"),
      incrs: INCREMENTS,
      grid: { show: !isGrid, stroke: palette("--grid"), width: 1 },
      ticks: { show: false },
      values: (_, ticks) => ticks.map(meaning).map(tickText),
    });
    const padded = ([first, last]: Range, share: number): Range => {
      const margin = isGrid ? 0.5 : Math.max((last - first) * share, 0.25);
      return [first - margin, last + margin];
    };
    const selected = (plot: uPlot, name: "x" | "y", start: number, length: number): Range => {
      const [from, to] = [plot.posToVal(start, name), plot.posToVal(start + length, name)];
      return around((from + to) / 2, Math.abs(to - from), whole[name]);
    };
    const options: uPlot.Options = {
      ...size,
      padding: [6, 14, 0, 0],
      legend: { show: false },
      series: [{}, { paths: () => null, points: { show: false } }],
      scales: {
        x: { time: false, range: () => padded(view.x, 0.01) },
        y: { dir: isGrid ? -1 : 1, range: () => padded(picture.yRange(view), 0.04) },
      },
      axes: [
        { ...axis(labels.x, (x) => x), size: 26, space: 60 },
        {
          ...axis(labels.y, (y) => picture.yTick(y, view)),
          size: (_, texts) => 14 + 7.5 * Math.max(0, ...(texts ?? []).map((text) => text.length)),
        },
      ],
      cursor: { y: isGrid, points: { show: false }, drag: { x: true, y: isGrid, dist: 4, setScale: false } },
      hooks: {
        draw: [(plot) => picture.draw(plot, view, palette)],
        setSelect: [
          (plot) => {
            const { left, top, width, height } = plot.select;
            if (width) onView({ x: selected(plot, "x", left, width), y: selected(plot, "y", top, height) });
          },
        ],
        setCursor: [
          (plot) => {
            const { left = -1, top = -1 } = plot.cursor;
            setReading(
              left < 0
                ? ""
                : picture.describe(Math.round(plot.posToVal(left, "x")), Math.round(plot.posToVal(top, "y"))),
            );
          },
        ],
      },
    };
    const plot = new uPlot(options, [view.x, picture.yRange(view)], box.current!);
    return () => plot.destroy();
  }, [picture, whole, isGrid, labels, view, size, onView]);

  const button = (sign: string, label: string, change: Parameters<typeof moved>[2]): VNode => {
    const next = moved(view, whole, change);
    // A disabled button would drop the keyboard's focus.
    return (
      <button
        type="button"
        aria-label={label}
        title={label}
        aria-disabled={JSON.stringify(next) === JSON.stringify(view)}
        onClick={() => onView(next)}
      >
        {sign}
      </button>
    );
  };
  return (
    <figure>
      <div
        class="canvas"
        ref={box}
        role="img"
        aria-label={`Plot of ${labels.y} against ${labels.x}`}
        onDblClick={() => onView(whole)}
      />
      <figcaption>
        {children}
        <code class="reading">{reading}</code>
        <span class="zoom">
          {button("+", "Zoom in", { scale: 1 / 2 })}
          {button("−", "Zoom out", { scale: 2 })}
          {button("←", "Move left", { x: -1 })}
          {button("→", "Move right", { x: 1 })}
          {isGrid && button("↑", "Move up", { y: -1 })}
          {isGrid && button("↓", "Move down", { y: 1 })}
        </span>
      </figcaption>
    </figure>
  );
}
