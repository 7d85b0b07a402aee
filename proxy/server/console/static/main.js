// Shows the view that the address names. A view that you come back to is as you left it.

import { audit } from "./audit.js";
import { el, fill } from "./dom.js";
import { overview } from "./overview.js";
import { problem } from "./parts.js";
import { playground } from "./playground.js";
import { story } from "./story.js";
import { refreshTeams } from "./teams.js";

const VIEWS = { overview, audit, "audit/request": story, playground };
const MOST_KEPT = 20;
const holder = document.querySelector("#view");
const links = [...document.querySelectorAll("nav a")];
const kept = new Map(); // by address, and only in memory, since the playground holds values
let shown;

function leave(hash) {
  kept.delete(hash);
  kept.set(hash, { node: shown.node, top: scrollY, focused: document.activeElement });
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value);
  links.find((link) => link.dataset.view === shown.name)?.setAttribute("href", hash || "#overview");
}

function show() {
  const [typed, query] = location.hash.slice(1).split("?");
  const name = Object.hasOwn(VIEWS, typed) ? typed : "overview";
  for (const link of links) link.ariaCurrent = name.startsWith(link.dataset.view) ? "page" : null;
  const isReturn = history.state?.visited || name === "playground" || shown?.name === "audit/request";
  const earlier = isReturn && kept.get(location.hash);
  const node = earlier ? earlier.node : el("div.stack", VIEWS[name](Object.fromEntries(new URLSearchParams(query))));
  const title = node.querySelector("h1");
  fill(holder, node);
  document.title = `${title.textContent} · Coatcheck`;
  history.replaceState({ visited: true }, "");
  if (shown) (earlier && node.contains(earlier.focused) ? earlier.focused : title).focus({ preventScroll: true });
  scrollTo(0, earlier ? earlier.top : 0);
  shown = { name, node };
}

// If the server is gone, the next query says so.
const checkPolicies = () => refreshTeams().catch(() => {});

try {
  await refreshTeams();
  history.scrollRestoration = "manual";
  show();
  addEventListener("focus", checkPolicies);
  addEventListener("hashchange", ({ oldURL }) => {
    leave(new URL(oldURL).hash);
    show();
    checkPolicies();
  });
} catch (error) {
  fill(holder, problem(error));
}
