// A record as a sentence. In observe mode nothing was masked or held back, and the words say so.

import { el } from "./dom.js";
import { listed } from "./parts.js";

const FORMS = { full: "in full", partial: "in part", redact: "redacted", token: "as a token" };

export function sentence(record) {
  return [happening(record, record.mode === "observe"), record.code && [" · ", el("code", record.code)]];
}

/** The keys that lead to the argument that a record is about. */
export function argumentOf({ tool, destination = "" }) {
  return tool && destination.startsWith(`${tool}.`) ? destination.slice(tool.length + 1) : "";
}

function happening(record, observed) {
  const [what, where, form] = [valueOf(record), placeOf(record), FORMS[record.action]];
  switch (record.kind) {
    case "request":
      return [record.route, " · ", observed ? observedRequest(record) : enforcedRequest(record)];
    case "restore":
      return [observed ? ["Enforcing would have given ", what] : [what, " went"], " to ", where, form && ` ${form}`];
    case "denial":
      return observed ? observedDenial(record, what, where, form) : enforcedDenial(record, what, where, form);
    case "repair":
      return [what, " was misspelt by the model, and recognised"];
    case "unresolved":
      return [what, observed ? " would have stood" : " stood", " for no value, on its way to ", where];
    case "policy_load":
      if (record.action === "rejected") return ["An edit of the policy was rejected: ", record.detail];
      return [`Policy ${record.detail} loaded`, record.mode && `, in ${record.mode} mode`];
    case "turned_away":
      return `Turned away with ${record.status}, and nothing was sent`;
    default:
      return [record.action, record.detail].filter(Boolean).join(": ");
  }
}

function enforcedRequest({ action, masked, unread }) {
  if (action === "refused") return "refused, and nothing was sent";
  if (action === "passed_unread") return "sent unread";
  return [masked ? `masked ${listed(masked)}` : "nothing to mask", unread && `; sent unread: ${listed(unread)}`];
}

function observedRequest({ action, masked }) {
  if (action === "passed_unread") return "sent unread";
  if (action === "refused") {
    return `Sent unmasked${masked ? `, with ${listed(masked)}` : ""}; enforcing would have refused it`;
  }
  return `Sent unmasked; enforcing would have masked ${masked ? listed(masked) : "nothing"}`;
}

function enforcedDenial(record, what, where, form) {
  if (what) return [what, " was kept from ", where, form && `, which got it ${form}`];
  return record.tool ? ["The call to ", where, " was refused"] : "The request was refused";
}

function observedDenial(record, what, where, form) {
  if (what) return ["Enforcing would have kept ", what, " from ", where, form && `, and given it ${form}`];
  return ["Enforcing would have refused ", record.tool ? ["the call to ", where] : "the request"];
}

/** A token names one type, but any of its value's types can be the one that decides. */
function valueOf({ token, types = [] }) {
  if (!token) return types.length > 0 && ["a value of type ", el("code", types.join(" + "))];
  const others = types.filter((type) => !token.startsWith(`${type}:`));
  return [el("code", token), others.length > 0 && [" (also of type ", el("code", others.join(" + ")), ")"]];
}

function placeOf(record) {
  if (!record.tool) return record.destination === "display" ? "the reader" : "the model";
  const argument = argumentOf(record);
  return [argument && ["argument ", el("code", argument), " of "], "tool ", el("code", record.tool)];
}
