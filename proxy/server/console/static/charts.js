// Charts in SVG. Widths are percentages, so they follow the window and their text keeps its size.

import { el, svg } from "./dom.js";
import { number } from "./parts.js";
import { HOUR } from "./period.js";

const HEIGHT = 150;
const TOP = 8;
const MOST_BARS = 24; // room for every built-in type
const MOST_COLUMNS = 62;
const SPANS = [1, 6, 24, 7 * 24].map((hours) => hours * HOUR); // of one column
const COLOURS = 5;

/** An even, round number at or above the value, so that the middle line is whole too. */
function ceiling(value) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return [2, 4, 6, 8, 10].map((step) => step * unit).find((top) => top >= value);
}

/** Stacked columns. Each of `series` has a name, a tone and a value for each label. */
function columns(description, labels, series) {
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

/** Each team's requests over a period, in as few hours a column as will fit. */
export function timeline(teams, since, until) {
  const hours = teams.flatMap((team) => Object.keys(team.hours)).sort();
  const [start, end] = [Date.parse(since ?? hours[0]), Date.parse(until) - 1];
  const span = SPANS.find((each) => end - start < each * MOST_COLUMNS) ?? (end - start) / MOST_COLUMNS;
  const first = Math.floor(start / span);
  const day = { month: "short", day: "numeric", timeZone: "UTC" };
  const format = span < 24 * HOUR ? { ...day, hour: "2-digit", minute: "2-digit", hourCycle: "h23" } : day;
  const labels = Array.from({ length: Math.max(Math.floor(end / span) - first, 0) + 1 }, (_, at) =>
    new Date((first + at) * span).toLocaleString("en", format));
  const series = [];
  teams.forEach((team, rank) => {
    const place = Math.min(rank, COLOURS);
    const name = rank < COLOURS ? team.name : "other teams";
    series[place] ??= { name, tone: `tone${place}`, values: labels.map(() => 0) };
    for (const [hour, { requests }] of Object.entries(team.hours)) {
      series[place].values[Math.max(Math.floor(Date.parse(hour) / span) - first, 0)] += requests;
    }
  });
  return columns("Requests over time, by team. The table of teams has their totals.", labels, series);
}

/** Horizontal bars, longest first. Each row has a name, a value, its text and perhaps a link. */
export function bars(rows, tone, nothing) {
  if (!rows.length) return el("p.quiet.nothing", nothing);
  const sorted = rows.toSorted((a, b) => b.value - a.value);
  const items = sorted.map(({ name, value, text, href }) =>
    el("li", el(href ? "a" : "span", { href }, name), el("span.figure", text),
      svg("svg", { height: 6, "aria-hidden": "true" },
        svg("rect", { width: "100%", height: 6, rx: 3, class: "track" }),
        svg("rect", { width: `${(100 * value) / sorted[0].value || 0}%`, height: 6, rx: 3, class: tone }))));
  const folded = items.splice(MOST_BARS);
  return [
    el("ul.bars", items),
    folded.length > 0 && el("details.more", el("summary", `${number(folded.length)} more`), el("ul.bars", folded)),
  ];
}
