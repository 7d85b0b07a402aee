// The overview: what each team's policy has done. A figure links to the records behind it.

import { get } from "./api.js";
import { bars, timeline } from "./charts.js";
import { el } from "./dom.js";
import {
  address, badge, card, counted, empty, filtered, heading, milliseconds, number, table, teamSelect,
} from "./parts.js";
import { period } from "./period.js";
import { teams as configured } from "./teams.js";

const REQUESTS = { kind: "request" };
// For each group of a report's counts, the filter that finds the records behind one name.
const BEHIND = {
  masked: (masked) => ({ kind: "request", masked }),
  unread: (unread) => ({ kind: "request", unread }),
  restores: (destination) => ({ kind: "restore", destination }),
  denials: (destination) => ({ kind: "denial", destination }),
};
const OTHER = "(other)"; // stands for all the rarest names, so no filter finds it

const sum = (values) => values.reduce((a, b) => a + b, 0);
const total = (counts = {}) => sum(Object.values(counts));

export function overview(query) {
  const when = period(query.since || query.until ? query : { since: "24h" });
  const [form, results] = filtered("overview", [teamSelect(query.team), when.controls], when,
    async (chosen) => render(await get("overview", chosen), chosen.team));
  return [heading("Overview", "What left as tokens, and what was held back.", form), results];
}

function render(report, chosenTeam) {
  const { since, until } = report;
  const link = (filter) => address("audit", { team: chosenTeam, since, until, ...filter });
  const enforced = (filter) => link({ mode: "enforce", ...filter });
  const teams = Object.entries(report.teams)
    .map(([name, sums]) => ({ name, ...sums }))
    .sort((a, b) => b.requests - a.requests);
  const active = teams.filter((team) => team.requests);
  const lastCards = [turnedAway(report.turned_away, link), card("Teams", teamTable(teams, chosenTeam, link))];
  if (!active.length) {
    return [empty("No requests in this period", "Point an app at the ", el("code", "OPENAI_BASE_URL"),
      " that the server printed, or ", el("a", { href: "#playground" }, "try a text in the playground"), "."), lastCards];
  }
  const added = active.filter((team) => team.added_ms.p50 != null).map(({ name, added_ms: { p50, p99 } }) =>
    ({ name, value: p50, text: `${milliseconds(p50)} · p99 ${milliseconds(p99)}` }));
  const unread = rows(teams, "unread", enforced);
  return [
    figures(teams, link, enforced),
    teams.filter((team) => team.observed.requests).map((team) => observed(team, link)),
    card("Requests", timeline(active, since, until)),
    el("div.grid.three",
      card("Values masked, by type", bars(rows(teams, "masked", enforced), "tone0", "No value was masked.")),
      card("Denials, by destination", bars(rows(teams, "denials", enforced), "alarm", "Nothing was denied.")),
      card("Time added, median", bars(added, "tone1", "No request was timed."))),
    unread.length > 0 && card("Attachments sent unread", bars(unread, "tone2")),
    lastCards,
  ];
}

/** One group's counts, added up over `reports`, as rows of a bar chart. */
function rows(reports, group, link) {
  const counts = new Map();
  for (const [name, count] of reports.flatMap((each) => Object.entries(each[group]))) {
    counts.set(name, (counts.get(name) ?? 0) + count);
  }
  return [...counts].map(([name, value]) =>
    ({ name, value, text: number(value), href: name !== OTHER && link(BEHIND[group](name)) }));
}

const figure = (count, href) => (count && href ? el("a", { href }, number(count)) : number(count));

function figures(teams, link, enforced) {
  const tile = (name, of, href, note) =>
    el("div.card", el("dt", name), el("dd.large", figure(sum(teams.map(of)), href)), el("dd.quiet", note));
  const senders = teams.filter((team) => team.requests).length;
  return el("dl.grid.four",
    tile("Requests", (team) => team.requests, link(REQUESTS), `from ${counted(senders, "team")}`),
    tile("Values masked", (team) => total(team.masked), null, "kept from the model"),
    tile("Restores", (team) => total(team.restores), enforced({ kind: "restore" }), "to tools and readers"),
    tile("Denials", (team) => total(team.denials), enforced({ kind: "denial" }), "held back by a policy"));
}

function observed({ name, observed: sums }, link) {
  const own = (filter) => link({ team: name, mode: "observe", ...filter });
  const part = (title, group, tone) => el("div", el("h3", title), bars(rows([sums], group, own), tone, "Nothing."));
  return el("section.card.stack.observed",
    el("p.notice", el("strong", name), " sent ", el("a", { href: own(REQUESTS) }, counted(sums.requests, "request")),
      ` unmasked, in observe mode. Enforcing would have masked ${counted(total(sums.masked), "value")}, refused `,
      figure(sums.refused, own({ ...REQUESTS, action: "refused" })),
      ` of the requests and made ${counted(total(sums.denials), "denial")}.`),
    el("div.grid.three",
      part("Would be masked, by type", "masked", "tone2"),
      part("Would be denied, by destination", "denials", "alarm"),
      part("Would be restored, by destination", "restores", "tone1")));
}

function turnedAway(causes, link) {
  const asRow = ({ team, code, status, count, at_least: atLeast }) => ({
    name: `${status} ${code}${team && `, team ${team}`}`,
    value: count,
    text: `${atLeast ? "at least " : ""}${number(count)}`,
    href: link({ kind: "turned_away", team, code }),
  });
  return causes.length > 0 && card("Turned away before any policy applied", bars(causes.map(asRow), "tone5"));
}

function teamTable(teams, chosenTeam, link) {
  const names = new Set([...teams, ...configured].map(({ name }) => name));
  const cells = (name) => {
    const sums = teams.find((team) => team.name === name) ?? { requests: 0, unresolved: 0 };
    const setting = configured.find((team) => team.name === name);
    const enforced = (kind) => link({ team: name, kind, mode: "enforce" });
    return [
      el("a", { href: link({ team: name }) }, name),
      [setting?.policy ?? "–", " ", setting?.observing && badge("observe")],
      figure(sums.requests, link({ team: name, ...REQUESTS })),
      figure(total(sums.masked)),
      figure(total(sums.restores), enforced("restore")),
      figure(total(sums.denials), enforced("denial")),
      figure(sums.unresolved, enforced("unresolved")),
    ];
  };
  const columns = ["Team", "Policy", "Requests", "Masked", "Restores", "Denials", "Unresolved"];
  return table(columns, (chosenTeam ? [chosenTeam] : [...names]).map(cells));
}
