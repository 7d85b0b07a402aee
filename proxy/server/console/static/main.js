// Shows the view that the address names.

import { get } from "./api.js";
import { audit, story } from "./audit.js";
import { fill } from "./dom.js";
import { overview } from "./overview.js";
import { problem } from "./parts.js";
import { playground } from "./playground.js";

const VIEWS = { overview, audit, "audit/request": story, playground };
const main = document.querySelector("main");

function show(teams) {
  const [typed, query] = location.hash.slice(1).split("?");
  const name = Object.hasOwn(VIEWS, typed) ? typed : "overview";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = `#${name}`.startsWith(link.hash) ? "page" : null;
  }
  fill(main, VIEWS[name](Object.fromEntries(new URLSearchParams(query)), teams));
  document.title = `${main.querySelector("h1").textContent} · Coatcheck`;
}

try {
  const teams = await get("teams");
  show(teams);
  addEventListener("hashchange", () => {
    show(teams);
    main.querySelector("h1").focus();
  });
} catch (error) {
  fill(main, problem(error));
}
