// Each team's policy as it stands now, and a notice on every screen while an edit is rejected.

import { get } from "./api.js";
import { el, fill, worded } from "./dom.js";

export let teams = [];
const notices = document.querySelector("#notices");

export async function refreshTeams() {
  const fresh = await get("teams");
  if (JSON.stringify(fresh) === JSON.stringify(teams)) return;
  teams = fresh;
  const failing = Map.groupBy(teams.filter(({ problem }) => problem), ({ problem }) => problem);
  fill(notices, [...failing].map(([problem, affected]) => el("p.notice.bad",
    el("strong", `An edit of policy ${affected[0].policy} was rejected. `),
    `The last good version stays in force for ${affected.map(({ name }) => name).join(", ")}.`,
    el("br"), worded(problem))));
  dispatchEvent(new Event("teamschange"));
}
