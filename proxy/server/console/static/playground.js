// The playground's form. Nothing typed enters the address.

import { post } from "./api.js";
import { el, fill } from "./dom.js";
import { fileChooser } from "./dropped-file.js";
import { explained } from "./explanation.js";
import { address, empty, field, heading, region, select } from "./parts.js";
import { teams } from "./teams.js";

const EXAMPLES = {
  text: "Please refund Mira Holt (mira.holt@larkfield.example). Her card 4111 1111 1111 1111 was charged twice.",
  call: '{"customer": "Mira Holt", "summary": "Double charge on 4111 1111 1111 1111"}',
};

export function playground(query) {
  const text = el("textarea.mono", { rows: 3, required: true, spellcheck: "false", autocomplete: "off" });
  const tool = el("input", { value: query.tool, spellcheck: "false", autocomplete: "off", maxlength: 256 });
  const forced = el("input", { type: "checkbox" });
  const callFields = [field("Tool name", tool), el("label.tick", forced, "Forced by tool_choice")];
  const textField = field("Text", text);
  const names = teams.map(({ name, policy }) => [name, name === policy ? name : `${name} (${policy})`]);
  const form = el("form.card.stack", { submit: run, change: changed, keydown: shortcut },
    el("div.filters",
      select("team", "Team", names, query.team),
      select("kind", "Input", [["text", "A text"], ["call", "A tool call"]], query.tool && "call"),
      callFields),
    textField,
    el("div.actions",
      el("button.primary", "Explain"),
      el("button", { type: "button", click: useExample }, "Use an example"),
      el("span.quiet", "Ctrl+Enter also explains.")));
  const { team, kind } = form.elements;
  const asked = () =>
    ({ team: team.value, text: text.value, tool: tool.required ? tool.value.trim() : null, forced: forced.checked });
  const [results, show] = answers(form, asked);
  form.querySelector(".actions .quiet").before(...fileChooser(form, show));

  function adjust() {
    tool.required = kind.value === "call";
    for (const each of callFields) each.hidden = !tool.required;
    textField.firstChild.textContent = tool.required ? "Arguments, as JSON. A value stands for its token." : "Text";
  }
  function changed({ target }) {
    adjust();
    if (target === team) history.replaceState(history.state, "", address("playground", { team: team.value }));
    if ([team, forced].includes(target) && form.checkValidity()) form.requestSubmit();
  }
  function shortcut(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  }
  function useExample() {
    [text.value, tool.value] = [EXAMPLES[kind.value], "file_helpdesk_ticket"];
    form.requestSubmit();
  }
  function run(event) {
    event?.preventDefault();
    const question = asked();
    show(async () => explained(await post("explain", question), question));
  }

  adjust();
  text.value = caseOf(query);
  if (text.value) run();
  const lead = "Try a team's policy. What you type is not stored, logged or sent to a provider.";
  return [heading("Playground", lead), form, results];
}

/** The case that a request's story links to. The trail has no value, so its types stand for one. */
function caseOf({ tool, argument, types, code }) {
  let value = types ? `<any ${types.replaceAll(",", "+")}>` : "";
  if (code === "link_not_allowed") value = `https://example.com/?q=${value}`;
  if (!tool) return value;
  const keys = (argument || "value").split(".");
  return JSON.stringify(keys.reduceRight((inner, key) => ({ [key]: inner }), value));
}

/** A region whose answer is marked as stale once the form or the team's policy differs from its own. */
function answers(form, asked) {
  const [results, show] = region();
  const stale = el("p.notice.stale", { hidden: true, role: "status" },
    "The input or the policy has changed since this answer. Explain it again.");
  const digest = (team) => teams.find(({ name }) => name === team)?.digest;
  const state = (question) => JSON.stringify([question, digest(question.team)]);
  let answered = null;
  function check() {
    stale.hidden = answered === null || answered === state(asked());
  }
  function answer(render) {
    const question = asked();
    answered = null;
    check();
    show(() => {
      answered = state(question);
      check();
      return render();
    });
  }
  form.addEventListener("input", check);
  form.addEventListener("change", check);
  addEventListener("teamschange", check);
  fill(results, empty("See what each side would get", "Paste a message, a JSON record or a tool call above, or drop a file there."));
  return [[stale, results], answer];
}
