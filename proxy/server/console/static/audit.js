// The audit trail, and one request's story.

import { get } from "./api.js";
import { el, fill } from "./dom.js";
import {
  PERIODS, address, badge, card, counted, empty, field, filtered, heading, milliseconds, number,
  problem, region, row, select, table, teamSelect, utc,
} from "./parts.js";

const KINDS = ["request", "restore", "denial", "repair", "unresolved", "policy_load", "erase"];
const COLUMNS = ["Time (UTC)", "Kind", "Team", "What happened", "Request"];
const FORMS = { full: "in full", partial: "in part", redact: "redacted", token: "as a token" };
const MOST_PAGES = 20; // of one story

export function audit(query, teams) {
  const input = (name, label, placeholder) =>
    field(label, el("input", { name, placeholder, value: query[name], spellcheck: "false" }));
  const controls = [
    teamSelect(teams, query.team),
    select("kind", "Kind", [["", "All kinds"], ...KINDS.map((kind) => [kind, kind])], query.kind),
    select("since", "Period", [["", "Any time"], ...PERIODS], query.since),
    input("type", "Type", "Any type"),
    input("tool", "Tool", "Any tool"),
    input("request_id", "Request id", "req_…"),
  ];
  const lead = "Newest first. Records hold labels and keyed fingerprints, never a value.";
  return [heading("Audit trail", lead), filtered("audit", controls, listing)];
}

async function listing(chosen) {
  let page = await get("records", chosen);
  if (!page.records.length && !page.before) {
    return empty("No records match", "Widen the period, or ", el("a", { href: "#audit" }, "clear the filters"), ".");
  }
  const list = table(COLUMNS, []);
  const status = el("span.quiet", { role: "status" });
  const more = el("button", { click: loadMore }, "Search older records");
  let loading = false;
  function add() {
    const body = list.tBodies[0];
    body.append(...page.records.map((record) => row(COLUMNS, cells(record))));
    const reach = page.before ? `, back to number ${number(page.before)}` : "";
    fill(status, counted(body.rows.length, "record"), reach);
    more.hidden = !page.before;
  }
  async function loadMore() {
    if (loading) return;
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
    badge(record.kind),
    record.team ?? "–",
    sentence(record),
    id ? el("a.mono", { href, title: id }, `${id.slice(0, 12)}…`) : "–",
  ];
}

function sentence(record) {
  const observed = record.mode === "observe" && [" ", badge("observed only")];
  return [happening(record), record.code && [" · ", el("code", record.code)], observed];
}

function happening(record) {
  const what = el("code", record.token ?? record.types?.join(", ") ?? "content");
  const place = record.destination ?? "model";
  const where = place === "display" ? "the reader" : place === "model" ? "the model" : el("code", place);
  const masked = Object.entries(record.masked ?? {}).map(([type, count]) => `${type} ${count}`).join(", ");
  switch (record.kind) {
    case "request":
      return [record.route, " · ", record.action ?? (masked ? `masked ${masked}` : "nothing to mask")];
    case "restore":
      return [what, " went to ", where, ` ${FORMS[record.action] ?? ""}`];
    case "denial":
      return [what, " was kept from ", where, FORMS[record.action] && `, which got it ${FORMS[record.action]}`];
    case "repair":
      return [what, " was misspelt by the model, and recognised"];
    case "unresolved":
      return [what, " stood for no value, on its way to ", where];
    case "policy_load":
      return [`Policy ${record.action}: `, record.detail];
    default:
      return record.detail;
  }
}

export function story(query) {
  const [results, show] = region();
  show(async () => told(await recordsOf(query.id)));
  const back = el("a", { href: "#audit" }, "← Audit trail");
  return [heading("One request", el("span.mono", query.id), back), results];
}

/** Searches back to the request's own record, which is its first. */
async function recordsOf(id) {
  const records = [];
  let page = { before: null };
  for (let turn = 0; id && turn < MOST_PAGES; turn++) {
    page = await get("records", { request_id: id, before: page.before });
    records.unshift(...page.records.reverse());
    if (!page.before || records[0]?.kind === "request") return { records, whole: true };
  }
  return { records, whole: !id };
}

function told({ records, whole }) {
  const cut = !whole && el("p.notice", "The search stopped early. ",
    el("code", "coatcheck audit list --request-id ID"), " reads the whole trail.");
  if (!records.length) return cut || empty("No such request", "Its records may be past their retention.");
  const [first] = records;
  const facts = {
    Team: first.team, Caller: first.caller, "Time (UTC)": utc(first.time), Mode: first.mode,
    Scope: first.scope, "Time added": milliseconds(first.added_ms), "Policy digest": first.policy?.slice(0, 12),
  };
  const steps = records.map((record) => el("li", badge(record.kind),
    el("div", el("p", sentence(record)), carried(record)), el("span.quiet", `#${record.seq}`)));
  return [
    cut,
    el("dl.card.facts", Object.entries(facts).map(([name, fact]) => el("div", el("dt", name), el("dd", fact ?? "–")))),
    card("What happened", el("ol.steps", steps)),
  ];
}

function carried({ tokens = [], more_tokens: more }) {
  const items = tokens.map(([label, fingerprint]) =>
    el("li", el("code", label), el("span.quiet", " fingerprint ", el("span.mono", fingerprint))));
  return items.length > 0 && el("ul.tokens", items, more && el("li.quiet", `and ${number(more)} more`));
}
