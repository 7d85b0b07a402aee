// The overview: what each team's policy has done.

import { get } from "./api.js";
import { bars, columns } from "./charts.js";
import { el } from "./dom.js";
import {
  PERIODS, address, badge, card, counted, empty, filtered, heading, milliseconds, number, select,
  table, teamSelect, utc,
} from "./parts.js";

const HOUR = 3_600_000;
// Hours in a column, and columns. The first and the last column are partly filled.
const GRIDS = { "24h": [1, 25], "7d": [6, 29], "30d": [24, 31] };
const COLOURS = 5;

const sum = (values) => values.reduce((a, b) => a + b, 0);
const total = (counts) => sum(Object.values(counts));

export function overview(query, teams) {
  const since = Object.hasOwn(GRIDS, query.since) ? query.since : "24h";
  const controls = [teamSelect(teams, query.team), select("since", "Period", PERIODS, since)];
  const [form, results] = filtered("overview", controls, async (chosen) =>
    render(await get("overview", chosen), chosen, teams));
  return [heading("Overview", "What left as tokens, and what was held back.", form), results];
}

function render(report, chosen, configured) {
  const teams = Object.entries(report.teams)
    .map(([name, sums]) => ({ name, ...sums }))
    .filter((team) => team.requests)
    .sort((a, b) => b.requests - a.requests);
  const cut = report.cut_at && el("p.notice", "The trail is long, so these figures begin at ",
    `${utc(report.cut_at)} UTC. `, el("code", "coatcheck audit report"), " sums up all of it.");
  if (!teams.length) {
    return [cut, empty("No requests in this period", "Point an app at the ", el("code", "OPENAI_BASE_URL"),
      " that the server printed, or ", el("a", { href: "#playground" }, "try a text in the playground"), ".")];
  }
  const listed = (group, filter) => merged(teams, group).map(([name, value]) =>
    ({ name, value, text: number(value), href: address("audit", { ...chosen, ...filter(name) }) }));
  const added = teams.filter((team) => team.added_ms.p50 != null).map(({ name, added_ms: { p50, p99 } }) =>
    ({ name, value: p50, text: `${milliseconds(p50)} · p99 ${milliseconds(p99)}` }));
  return [
    cut,
    teams.filter((team) => team.observed.requests).map(({ name, observed }) =>
      el("p.notice", el("strong", name), ` sent ${counted(observed.requests, "request")} unmasked, in observe`,
        ` mode. Enforcing would have masked ${counted(total(observed.masked), "value")} and made`,
        ` ${counted(total(observed.denials), "denial")}.`)),
    figures(teams),
    card("Requests", timeline(teams, chosen.since, Date.parse(report.now))),
    el("div.grid.three",
      card("Values masked, by type",
        bars(listed("masked", (type) => ({ kind: "request", type })), "tone0", "No value was masked.")),
      card("Denials, by destination",
        bars(listed("denials", () => ({ kind: "denial" })), "alarm", "Nothing was denied.")),
      card("Time added, median", bars(added, "tone1", "No request was timed."))),
    card("Teams", teamTable(teams, configured, chosen.since)),
  ];
}

function merged(teams, group) {
  const counts = new Map();
  for (const [name, count] of teams.flatMap((team) => Object.entries(team[group]))) {
    counts.set(name, (counts.get(name) ?? 0) + count);
  }
  return [...counts];
}

function figures(teams) {
  const tile = (name, of, note) =>
    el("div.card", el("dt", name), el("dd.large", number(sum(teams.map(of)))), el("dd.quiet", note));
  return el("dl.grid.four",
    tile("Requests", (team) => team.requests, `from ${counted(teams.length, "team")}`),
    tile("Values masked", (team) => total(team.masked), "kept from the model"),
    tile("Restores", (team) => total(team.restores), "to tools and readers"),
    tile("Denials", (team) => total(team.denials), "held back by a policy"));
}

function timeline(teams, since, now) {
  const [hours, count] = GRIDS[since];
  const span = hours * HOUR;
  const first = Math.floor(now / span) - count + 1;
  const day = { month: "short", day: "numeric", timeZone: "UTC" };
  const format = hours < 24 ? { ...day, hour: "2-digit", minute: "2-digit", hourCycle: "h23" } : day;
  const labels = Array.from({ length: count }, (_, at) =>
    new Date((first + at) * span).toLocaleString("en", format));
  const series = [];
  teams.forEach((team, rank) => {
    const place = Math.min(rank, COLOURS);
    const name = rank < COLOURS ? team.name : "other teams";
    series[place] ??= { name, tone: `tone${place}`, values: labels.map(() => 0) };
    for (const [hour, { requests }] of Object.entries(team.hours)) {
      const at = Math.floor(Date.parse(hour) / span) - first;
      if (at >= 0 && at < count) series[place].values[at] += requests;
    }
  });
  return columns("Requests over time, by team. The table of teams has their totals.", labels, series);
}

function teamTable(teams, configured, since) {
  const rows = teams.map((team) => {
    const setting = configured.find(({ name }) => name === team.name);
    return [
      el("a", { href: address("audit", { team: team.name, since }) }, team.name),
      [setting?.policy ?? "–", " ", setting?.observing && badge("observe")],
      ...[team.requests, total(team.masked), total(team.restores), total(team.denials)].map(number),
      number(team.unresolved),
    ];
  });
  return table(["Team", "Policy", "Requests", "Masked", "Restores", "Denials", "Unresolved"], rows);
}
