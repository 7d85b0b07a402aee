// The playground's file: chosen or dropped on the form, and shown before and after masking.

import { postFile } from "./api.js";
import { el } from "./dom.js";
import { card, counted, listed } from "./parts.js";

/** Makes `form` take a dropped file, and returns a button that chooses one. */
export function fileChooser(form, show) {
  const input = el("input", { type: "file", hidden: true, "aria-label": "File", change: chosen });
  const mask = (file) => show(async () => compared(await postFile("file", { team: form.elements.team.value }, file)));

  function chosen(event) {
    event.stopPropagation();
    if (input.files.length) mask(input.files[0]);
    input.value = ""; // so that the same file can be chosen again, for another team
  }
  const holdsFile = (event) => event.dataTransfer.types.includes("Files");
  form.addEventListener("dragover", (event) => holdsFile(event) && event.preventDefault());
  form.addEventListener("drop", (event) => {
    if (!holdsFile(event)) return;
    event.preventDefault();
    mask(event.dataTransfer.files[0]);
  });
  return [input, el("button", { type: "button", click: () => input.click() }, "Choose or drop a file")];
}

function compared({ policy, observing, hidden, before, after }) {
  if (!after.length) return el("p.notice", `Policy ${policy} sends this file unread.`);
  const total = Object.values(hidden).reduce((sum, count) => sum + count, 0);
  const shown = (parts, alt) => parts.map(({ picture, text }) =>
    (picture ? el("img.attachment", { src: picture, alt }) : el("pre", text)));
  return [
    observing && el("p.notice", "This policy only observes. Below is what enforcing it would do."),
    card(el("span", { "aria-live": "polite" }, `Policy ${policy} hides ${counted(total, "value")}`),
      el("p.quiet", listed(hidden))),
    el("div.grid.two",
      card("Before", before.length ? shown(before, "The original") : el("p.quiet", "The file was not read.")),
      card("The model gets", shown(after, "What the model gets"))),
  ];
}
