// The playground's answer: a text or a tool call at all four boundaries.

import { el, worded } from "./dom.js";
import { badge, card, counted, listed, number } from "./parts.js";

const MOST_FINDINGS = 100;
const BOUNDARIES = { model: "Model", tool: "Tool", display: "Reader", audit: "Audit trail" };
const ADDITIONS = { note: "and this note", hints: "and these hints" };

export function explained({ policy, observing, findings, model, tool, display, masked, additions }, asked) {
  const at = (boundary) => findings.flatMap(({ rulings }) => rulings.filter((r) => r.boundary === boundary));
  const crossing = (outcome, boundary) => {
    if (!outcome) return el("p.quiet", "Nothing, since the request is refused.");
    if (outcome.text != null) return el("pre", marked(outcome.text, at(boundary)));
    return el("p.notice.bad", el("strong", "Refused: ", outcome.code), el("br"), worded(outcome.message));
  };
  const labels = at("audit").slice(0, MOST_FINDINGS).map(({ gets }) => [el("mark.good", gets), " "]);
  const more = findings.length - MOST_FINDINGS;
  return [
    observing && el("p.notice", "This policy only observes. Below is what enforcing it would do."),
    card(el("span", { "aria-live": "polite" }, `Policy ${policy} ${model.code ? "refuses this" : deeds(masked, findings)}`),
      el("pre", highlighted(asked.text, findings)), el("p.quiet.counts", listed(masked))),
    el("div.grid.two",
      card("The model gets", crossing(model, "model"),
        additions.map(({ kind, text }) => el("div.addition", el("h3.quiet", ADDITIONS[kind]), el("pre", marked(text, at("model")))))),
      card(asked.tool ? `${asked.tool} gets` : "Tools get",
        asked.tool || !display ? crossing(tool, "tool") : recipients(findings)),
      card("A reader gets, if the model repeats it", crossing(display, "display")),
      card("The audit trail gets", labels.length > 0 && el("pre", labels),
        el("p.quiet", labels.length ? "Each with a keyed fingerprint, never the value." : "A record with no value."))),
    findings.length > 0 && card("Which line decides",
      el("ul.findings", findings.slice(0, MOST_FINDINGS).map(decided)),
      more > 0 && el("p.quiet", `and ${number(more)} more`)),
  ];
}

const modelAction = ({ rulings }) => rulings.find(({ boundary }) => boundary === "model")?.action;

function deeds(masked, findings) {
  const hidden = Object.values(masked).reduce((sum, count) => sum + count, 0);
  const having = (action) => findings.filter((finding) => modelAction(finding) === action).length;
  const [withheld, allowed] = [having("withhold"), having("allow")];
  return [
    `hides ${counted(hidden, "value")}`, withheld && `withholds ${number(withheld)}`, allowed && `allows ${number(allowed)}`,
  ].filter(Boolean).join(", ");
}

function highlighted(text, findings) {
  const characters = [...text]; // the server counts code points
  const places = findings.flatMap((finding) => {
    const label = modelAction(finding) === "allow" ? `${finding.types[0]}, allowed` : finding.types[0];
    return finding.places.map((place) => [...place, label]);
  });
  const parts = [];
  let at = 0;
  for (const [start, end, type] of places.sort((a, b) => a[0] - b[0])) {
    if (start < at) continue;
    const value = characters.slice(start, end).join("");
    parts.push(characters.slice(at, start).join(""), el("mark.warn", { "data-type": type }, value));
    at = end;
  }
  return [parts, characters.slice(at).join("")];
}

/** Marks what took each value's place, in one colour for the value itself and one for a stand-in. */
function marked(text, rulings) {
  const whole = (action) => action === "full" || action === "allow";
  const tones = new Map(rulings.filter((r) => r.gets).map((r) => [r.gets, whole(r.action) ? "warn" : "good"]));
  if (!tones.size) return text;
  const asWholeWords = (part) =>
    part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\w$/, "$&\\b").replace(/^\w/, "(?:\\b|(?<=\\\\[nrt]))$&");
  const patterns = [...tones.keys()].sort((a, b) => b.length - a.length).map(asWholeWords);
  return text.split(new RegExp(`(${patterns.join("|")})`))
    .map((part, at) => (at % 2 ? el(`mark.${tones.get(part)}`, part) : part));
}

/** Who gets a value whole. The last ruling is for every tool that the others do not name. */
function whoGets(rulings) {
  const named = (whole) => rulings.slice(0, -1)
    .filter(({ action }) => (action === "full") === whole).map(({ subject }) => subject).join(", ");
  const [granted, denied] = [named(true), named(false)];
  if (rulings.at(-1).action !== "full") return granted ? `only ${granted}` : "no tool";
  return [granted && `${granted}, and `, "any tool", denied && ` but ${denied}`];
}

function recipients(findings) {
  const byType = new Map();
  for (const { types, rulings } of findings) {
    const forTools = rulings.filter(({ boundary }) => boundary === "tool");
    if (forTools.length) byType.set(types.join(" + "), whoGets(forTools));
  }
  if (!byType.size) return el("p.quiet", "There is no token for a tool to redeem.");
  return el("dl.pairs", [...byType].map(([type, tools]) => [el("dt", el("code", type)), el("dd", tools)]));
}

function decided({ value, types, rulings }) {
  const line = ({ where, rule }) => el("p.quiet.line", el("span.mono", where ?? "built in"), " ", rule);
  const cell = (boundary, title) => {
    const own = rulings.filter((ruling) => ruling.boundary === boundary);
    return el("div", el("dt", title), own.length ? own.map((ruling) =>
      el("dd", badge(ruling.action), " ", ruling.subject || el("span.mono", ruling.gets), line(ruling)))
      : el("dd.quiet", "–"));
  };
  return el("li",
    el("h3", el("mark.warn.mono", { "data-type": types.join(" + ") }, value)),
    rulings.filter(({ boundary }) => boundary === "found").map(line),
    el("dl.boundaries", Object.entries(BOUNDARIES).map((entry) => cell(...entry))));
}
