// Calls the server. A failure is an Error whose message can be shown.

async function call(path, options) {
  // Not the document's own URL: fetch refuses one that holds a password.
  const url = `${location.origin}${location.pathname}/api/${path}`;
  const reply = await fetch(url, options).catch(() => {
    throw new Error("Coatcheck cannot be reached. Is the server still running?");
  });
  const body = await reply.json().catch(() => null);
  if (reply.ok && body) return body;
  throw new Error(body?.error?.message ?? `The server answered ${reply.status}.`);
}

export function queryOf(fields) {
  return new URLSearchParams(Object.entries(fields).filter(([, value]) => value));
}

export function get(name, fields = {}) {
  return call(`${name}?${queryOf(fields)}`);
}

export function post(name, body) {
  const headers = { "content-type": "application/json" };
  return call(name, { method: "POST", headers, body: JSON.stringify(body) });
}

export function postFile(name, fields, file) {
  const headers = { "content-type": "application/octet-stream", "x-name": encodeURIComponent(file.name) };
  return call(`${name}?${queryOf(fields)}`, { method: "POST", headers, body: file });
}
