// What the views share.

import { queryOf } from "./api.js";
import { el, fill, worded } from "./dom.js";
import { refreshTeams, teams } from "./teams.js";

const TONES = {
  block: "bad", denial: "bad", refused: "bad", rejected: "bad", damaged: "bad", turned_away: "bad",
  full: "warn", allow: "warn", restore: "warn", unresolved: "warn", observe: "warn",
  token: "good", partial: "good", redact: "good", withhold: "good", request: "good",
};

export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const listed = (counts) => Object.entries(counts).map(([name, count]) => `${name} ${number(count)}`).join(", ");
export const utc = (time) => time.slice(0, 19).replace("T", " ");
export const address = (view, fields) => `#${view}?${queryOf(fields)}`;

export function milliseconds(value) {
  return value == null ? "–" : `${value.toLocaleString("en", { maximumSignificantDigits: 3 })} ms`;
}

/** What was only observed gets no colour, since nothing was masked or held back. */
export function badge(word, isObserved = false) {
  const tone = !isObserved && Object.hasOwn(TONES, word) ? TONES[word] : "";
  return el("span", { class: `badge ${tone}` }, word);
}

export function heading(title, lead, controls) {
  return el("div.heading", el("div", el("h1", { tabindex: -1 }, title), el("p.quiet", lead)), controls);
}

export function card(title, ...content) {
  return el("section.card", el("h2", title), content);
}

export function empty(title, ...help) {
  return el("div.card.empty", el("h2", title), el("p.quiet", help));
}

export const problem = (error) => el("p.notice.bad", { role: "alert" }, worded(error.message));
export const field = (label, control) => el("label.field", el("span", label), control);

export function select(name, label, options, chosen) {
  const known = !chosen || options.some(([value]) => value === chosen);
  const items = [...options, ...(known ? [] : [[chosen, chosen]])].map(([value, text]) =>
    el("option", { value, selected: value === chosen }, text));
  return field(label, el("select", { name }, items));
}

export function teamSelect(chosen) {
  return select("team", "Team", [["", "All teams"], ...teams.map(({ name }) => [name, name])], chosen);
}

/** Each cell carries its column's name, which a narrow window shows beside it. */
export function row(columns, cells) {
  return el("tr", cells.map((cell, at) => el("td", { "data-column": columns[at] }, el("div", cell))));
}

export function table(columns, rows) {
  const head = el("thead", el("tr", columns.map((name) => el("th", { scope: "col" }, name))));
  return el("table", head, el("tbody", rows.map((cells) => row(columns, cells))));
}

/** A region and the function that fills it. An answer that a later one has overtaken is dropped. */
export function region() {
  const node = el("div.stack.region");
  let latest = 0;
  async function show(render) {
    const turn = ++latest;
    node.setAttribute("aria-busy", "true");
    const content = await refreshTeams().then(render).catch(problem);
    if (turn === latest) fill(node, content).setAttribute("aria-busy", "false");
  }
  return [node, show];
}

/** A form of filters and its results. The address follows the form, so a view can be shared. */
export function filtered(view, controls, period, render) {
  const [results, show] = region();
  const chosen = () => ({ ...Object.fromEntries(new FormData(form)), ...period.read() });
  function apply(event) {
    event.preventDefault();
    history.replaceState(history.state, "", address(view, chosen()));
    show(() => render(chosen()));
  }
  const form = el("form.filters", { submit: apply }, controls, el("button", "Refresh"));
  form.addEventListener("change", apply);
  show(() => render(chosen()));
  return [form, results];
}
