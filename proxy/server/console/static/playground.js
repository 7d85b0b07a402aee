// The playground: a text or a tool call, at all four boundaries. Nothing typed enters the address.

import { post } from "./api.js";
import { el, fill } from "./dom.js";
import { fileChooser } from "./dropped-file.js";
import { badge, card, counted, empty, field, heading, number, region, select, worded } from "./parts.js";

const MOST_FINDINGS = 100;
const BOUNDARIES = { model: "Model", tool: "Tool", display: "Reader", audit: "Audit trail" };
const EXAMPLES = {
  text: "Please refund Mira Holt (mira.holt@larkfield.example). Her card 4111 1111 1111 1111 was charged twice.",
  call: '{"customer": "Mira Holt", "summary": "Double charge on 4111 1111 1111 1111"}',
};

export function playground(query, teams) {
  const [results, show] = region();
  const text = el("textarea.mono", { rows: 3, required: true, spellcheck: "false", autocomplete: "off" });
  const tool = el("input", { spellcheck: "false", autocomplete: "off", maxlength: 256 });
  const [toolField, textField] = [field("Tool name", tool), field("Text", text)];
  const names = teams.map(({ name, policy }) => [name, name === policy ? name : `${name} (${policy})`]);
  const form = el("form.card.stack", { submit: run, change: adjust, keydown: shortcut },
    el("div.filters",
      select("team", "Team", names, query.team),
      select("kind", "Input", [["text", "A text"], ["call", "A tool call"]]),
      toolField),
    textField,
    el("div.actions",
      el("button.primary", "Explain"),
      el("button", { type: "button", click: useExample }, "Use an example"),
      el("span.quiet", "Ctrl+Enter also explains.")));
  const { team, kind } = form.elements;
  form.querySelector(".actions .quiet").before(...fileChooser(form, show));

  function adjust(event) {
    tool.required = kind.value === "call";
    toolField.hidden = !tool.required;
    textField.firstChild.textContent = tool.required ? "Arguments, as JSON. A value stands for its token." : "Text";
    if (event?.target === team && form.checkValidity()) form.requestSubmit();
  }
  function shortcut(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  }
  function useExample() {
    [text.value, tool.value] = [EXAMPLES[kind.value], "file_helpdesk_ticket"];
    form.requestSubmit();
  }
  function run(event) {
    event.preventDefault();
    const asked = { team: team.value, text: text.value, tool: tool.required ? tool.value.trim() : null };
    show(async () => explained(await post("explain", asked), asked));
  }

  adjust();
  fill(results, empty("See what each side would get", "Paste a message, a JSON record or a tool call above, or drop a file there."));
  const lead = "Try a team's policy. What you type is not stored, logged or sent to a provider.";
  return [heading("Playground", lead), form, results];
}

function explained({ policy, observing, findings, model, tool, display }, asked) {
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
    card(el("span", { "aria-live": "polite" }, `Policy ${policy} finds ${counted(findings.length, "value")}`),
      el("pre", highlighted(asked.text, findings))),
    el("div.grid.two",
      card("The model gets", crossing(model, "model")),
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

function highlighted(text, findings) {
  const characters = [...text]; // the server counts code points
  const places = findings.flatMap(({ places, types }) => places.map((place) => [...place, types[0]]));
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
  const literals = [...tones.keys()].sort((a, b) => b.length - a.length)
    .map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return text.split(new RegExp(`(?<!\\w)(${literals.join("|")})(?!\\w)`))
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
