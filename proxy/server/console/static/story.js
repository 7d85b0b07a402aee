// One request's story: its records in order, and for a refusal, what to change.

import { get } from "./api.js";
import { el, worded } from "./dom.js";
import { address, badge, card, counted, empty, heading, milliseconds, number, region, utc } from "./parts.js";
import { teams } from "./teams.js";
import { argumentOf, sentence } from "./wording.js";

const MOST_PAGES = 20;

export function story(query) {
  const [results, show] = region();
  show(async () => told(await recordsOf(query.id?.trim())));
  const back = el("a", { href: document.querySelector("nav [data-view=audit]").hash }, "← Audit trail");
  return [heading("One request", el("span.mono", query.id), back), results];
}

/** Pages back to the request's own record, which is its first. */
async function recordsOf(id) {
  const records = [];
  let page = { before: null };
  for (let turn = 0; id && turn < MOST_PAGES; turn++) {
    page = await get("records", { request_id: id, before: page.before });
    records.unshift(...page.records.reverse());
    if (!page.before) return { records, whole: true };
  }
  return { records, whole: !id };
}

function told({ records, whole }) {
  if (!records.length) {
    return empty("No such request", "Check the id. Records go after their retention, and of the requests that ",
      "were turned away, such as with 401 or 429, only the newest are kept.");
  }
  const advised = new Set(); // many values can be refused for one reason
  const steps = records.map((record) => {
    const observed = record.mode === "observe";
    const isNewAdvice = record.detail && !advised.has(record.detail);
    advised.add(record.detail);
    return el("li", badge(record.kind, observed),
      el("div.step", el("p", sentence(record)), carried(record),
        isNewAdvice && el("p.notice", observed && "Enforcing would have answered: ", worded(record.detail)), playgroundLink(record)),
      record.kind !== "turned_away" && el("span.quiet", `#${record.seq}`));
  });
  return [
    !whole && el("p.notice", "These are only the last records. ",
      el("code", "coatcheck audit list --request-id ID --limit 0"), " lists them all."),
    facts(records[0]),
    card("What happened", el("ol.steps", steps)),
  ];
}

function facts(first) {
  const inForce = teams.find(({ name }) => name === first.team);
  const isInForce = inForce?.digest === first.policy;
  const policy = first.policy && [first.policy_name ?? (isInForce && inForce.policy), " ",
    el("span.quiet.mono", first.policy.slice(0, 12)), !isInForce && " (not the version in force)"];
  const attachments = Object.entries(first.attachments ?? {}).map(([kind, sizes]) => `${kind} ${sizes.length}`);
  const known = {
    Team: first.team, Caller: first.caller, "Time (UTC)": utc(first.time), Policy: policy, Mode: first.mode,
    Scope: first.scope, Upstream: first.upstream, Model: first.model,
    Size: first.size && counted(first.size, "byte"), Attachments: attachments.join(", "),
    "Time added": first.added_ms && milliseconds(first.added_ms),
  };
  return el("dl.card.facts", Object.entries(known).filter(([, fact]) => fact)
    .map(([name, fact]) => el("div", el("dt", name), el("dd", fact))));
}

function carried({ tokens = [], more_tokens: more }) {
  const items = tokens.map(([label, fingerprint]) =>
    el("li", el("code", label), el("span.quiet", " fingerprint ", el("span.mono", fingerprint))));
  return items.length > 0 && el("ul", items, more && el("li.quiet", `and ${number(more)} more`));
}

function playgroundLink(record) {
  const { kind, team, tool, token = "", types = [], code } = record;
  if (kind !== "denial" || !(tool || types.length)) return null;
  const ownFirst = types.toSorted((a, b) => token.startsWith(`${b}:`) - token.startsWith(`${a}:`));
  const fields = { team, tool, argument: argumentOf(record), types: ownFirst.join(","), code };
  return el("p", el("a", { href: address("playground", fields) }, "Open this case in the playground"));
}
