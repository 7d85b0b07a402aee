// The audit trail's records, filtered.

import { get } from "./api.js";
import { el, fill } from "./dom.js";
import {
  address, badge, counted, empty, field, filtered, heading, problem, row, select, table, teamSelect, utc,
} from "./parts.js";
import { period } from "./period.js";
import { teams } from "./teams.js";
import { sentence } from "./wording.js";

const KINDS = ["request", "restore", "denial", "repair", "unresolved", "policy_load", "erase", "subject", "review"];
const COLUMNS = ["Time (UTC)", "Kind", "Team", "What happened", "Request"];
// Filters that the overview's links set. Each shows as a box to untick.
const NARROWERS = ["destination", "code", "action", "masked", "unread", "caller"];

export function audit(query) {
  const input = (name, label, placeholder) =>
    field(label, el("input", { name, placeholder, value: query[name], spellcheck: "false" }));
  const oneOf = (name, label, any, words) =>
    select(name, label, [["", any], ...words.map((word) => [word, word])], query[name]);
  const narrower = (name) =>
    el("label.tick", el("input", { type: "checkbox", name, value: query[name], checked: true }), `${name}: ${query[name]}`);
  const when = period(query, [["", "Any time"]]);
  const controls = [
    teamSelect(query.team),
    oneOf("kind", "Kind", "All kinds", [...KINDS, "turned_away"]),
    oneOf("mode", "Mode", "Both modes", ["enforce", "observe"]),
    when.controls,
    oneOf("type", "Type", "Any type", [...new Set(teams.flatMap(({ types }) => types))].sort()),
    input("tool", "Tool", "Any tool"),
    input("request_id", "Request id", "req_…"),
    NARROWERS.filter((name) => query[name]).map(narrower),
  ];
  const lead = "Newest first. Records hold labels and keyed fingerprints, never a value.";
  return [heading("Audit trail", lead), filtered("audit", controls, when, listing)];
}

async function listing(chosen) {
  let page = await get("records", chosen);
  if (!page.records.length) {
    const id = chosen.request_id.trim();
    const [href, help] = id ? [address("audit/request", { id }), "look for this id alone"] : ["#audit", "clear the filters"];
    return empty("No records match", "Widen the period, or ", el("a", { href }, help), ".");
  }
  const list = table(COLUMNS, []);
  const status = el("span.quiet", { role: "status" });
  const more = el("button", { click: loadMore, hidden: !page.before }, "Show older records");
  let loading = false;
  function add() {
    const body = list.tBodies[0];
    body.append(...page.records.map((record) => row(COLUMNS, cells(record))));
    fill(status, page.before && "The newest ", counted(body.rows.length, "record"));
    // A button that is hidden or disabled would lose the keyboard's focus.
    if (!page.before) fill(more, "No older records").ariaDisabled = "true";
  }
  async function loadMore() {
    if (loading || !page.before) return;
    loading = true;
    try {
      page = await get("records", { ...chosen, before: page.before });
      add();
    } catch (error) {
      fill(status, problem(error));
    }
    loading = false;
  }
  add();
  return el("div.card.records", list, el("div.foot", status, more));
}

function cells(record) {
  const id = record.request_id;
  const href = address("audit/request", { id });
  return [
    el("time.quiet", { datetime: record.time }, utc(record.time)),
    badge(record.kind, record.mode === "observe"),
    record.team ?? "–",
    sentence(record),
    id ? el("a.mono", { href, title: id }, `${id.slice(0, 12)}…`) : "–",
  ];
}
