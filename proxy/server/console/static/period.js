// The choice of a period. In an address it is `since` and `until`, as in `coatcheck audit list`.

import { el } from "./dom.js";
import { field, select, utc } from "./parts.js";

export const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const AGES = [["24h", "Last 24 hours"], ["7d", "Last 7 days"], ["30d", "Last 30 days"]];
const [DATES, EXACT] = ["dates", "exact"];

const isDate = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));
const dateAt = (time) => new Date(time).toISOString().slice(0, 10);
const shifted = (date, days) => (isDate(date) ? dateAt(Date.parse(date) + days * DAY) : "");

function choiceFor(since, until) {
  if (!until && (!since || AGES.some(([age]) => age === since))) return since;
  return [since, until].every((time) => !time || isDate(time)) ? DATES : EXACT;
}

/** The controls, and a function that reads them. `others` are further choices, such as any time. */
export function period({ since = "", until = "" }, others = []) {
  const initial = choiceFor(since, until);
  const exact = initial === EXACT ? [[EXACT, `${utc(since) || "…"} to ${utc(until) || "now"}`]] : [];
  const chooser = select(null, "Period", [...others, ...AGES, [DATES, "Between dates"], ...exact], initial);
  const choice = chooser.querySelector("select");
  const date = (value) => el("input", { type: "date", max: "9998-12-31", value });
  // `until` is exclusive, whereas people name the last day that they want.
  const first = date(initial === DATES ? since : dateAt(Date.now() - 6 * DAY));
  const last = date(initial === DATES ? shifted(until, -1) : dateAt(Date.now()));
  const dates = [field("First day (UTC)", first), field("Last day (UTC)", last)];
  const showDates = () => dates.forEach((each) => { each.hidden = choice.value !== DATES; });
  choice.addEventListener("change", showDates);
  showDates();

  function read() {
    if (choice.value === DATES) return { since: first.value, until: shifted(last.value, 1) };
    return choice.value === EXACT ? { since, until } : { since: choice.value };
  }
  return { controls: [chooser, dates], read };
}
