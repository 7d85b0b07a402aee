// Charts in SVG. Widths are percentages, so they follow the window and their text keeps its size.

import { el, svg } from "./dom.js";
import { number } from "./parts.js";

const HEIGHT = 150;
const TOP = 8;
const MOST_BARS = 6;

/** An even, round number at or above the value, so that the middle line is whole too. */
function ceiling(value) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return [2, 4, 6, 8, 10].map((step) => step * unit).find((top) => top >= value);
}

/** Stacked columns. Each of `series` has a name, a tone and a value for each label. */
export function columns(description, labels, series) {
  const sums = labels.map((_, at) => series.reduce((sum, { values }) => sum + values[at], 0));
  const top = ceiling(Math.max(...sums));
  const y = (value) => TOP + HEIGHT * (1 - value / top);
  const slot = 100 / labels.length;
  const ticks = [0, top / 2, top];
  const stacks = labels.map((label, at) => {
    let below = 0;
    return series.filter(({ values }) => values[at]).map(({ name, tone, values }) => {
      below += values[at];
      const place = { x: `${(at + 0.15) * slot}%`, width: `${slot * 0.7}%`, y: y(below) };
      return svg("rect", { ...place, height: (HEIGHT * values[at]) / top, rx: 1.5, class: tone },
        svg("title", {}, `${label} UTC, ${name}: ${number(values[at])}`));
    });
  });
  const lines = ticks.map((tick) =>
    svg("line", { x1: 0, x2: "100%", y1: y(tick), y2: y(tick), class: "rule" }));
  const compact = (tick) => tick.toLocaleString("en", { notation: "compact" });
  const scale = ticks.map((tick) =>
    svg("text", { x: -8, y: y(tick) + 4, "text-anchor": "end" }, compact(tick)));
  const times = [[0, "start"], [0.5, "middle"], [1, "end"]].map(([part, anchor]) =>
    svg("text", { x: `${part * 100}%`, y: y(0) + 18, "text-anchor": anchor },
      labels[Math.round(part * (labels.length - 1))]));
  const attributes = { class: "columns", height: y(0) + 24, role: "img", "aria-label": description };
  return [
    svg("svg", attributes, lines, stacks, scale, times),
    el("ul.legend", series.map(({ name, tone }) => el("li", el(`i.${tone}`), name))),
  ];
}

/** The longest horizontal bars. Each row has a name, a value, its text and perhaps a link. */
export function bars(rows, tone, nothing) {
  if (!rows.length) return el("p.quiet.nothing", nothing);
  const shown = rows.toSorted((a, b) => b.value - a.value).slice(0, MOST_BARS);
  const items = shown.map(({ name, value, text, href }) =>
    el("li", el(href ? "a" : "span", { href }, name), el("span.figure", text),
      svg("svg", { height: 6, "aria-hidden": "true" },
        svg("rect", { width: "100%", height: 6, rx: 3, class: "track" }),
        svg("rect", { width: `${(100 * value) / shown[0].value || 0}%`, height: 6, rx: 3, class: tone }))));
  const more = rows.length - shown.length;
  return [el("ul.bars", items), more > 0 && el("p.quiet.more", `and ${number(more)} more`)];
}
