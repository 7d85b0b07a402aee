// Builds the page. A string only ever becomes a text node, never markup.

function built(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child !== false && child != null) node.append(child);
  }
  return node;
}

/** `el("p.note", {title: "…"}, …children)`. The attributes may be left out. */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  return built(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, rest);
}

export function svg(tag, attributes, ...children) {
  return built(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The server's messages put settings in backticks. */
export const worded = (message) => message.split("`").map((part, at) => (at % 2 ? el("code", part) : part));
