// Building elements. Every string becomes a text node or an attribute's value, and never markup.

/** h("p.note", {title: "..."}, "text", child). The attributes may be left out. */
export function h(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (isShown(value)) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(isShown));
  return node;
}

const isShown = (value) => value != null && value !== false;

/** A link to a crawled URL, if it is http(s). Any other stays text. */
export function outside(url, label = url) {
  if (!/^https?:\/\//i.test(url ?? "")) return h("span.url", label);
  return h("a.url", { href: url, target: "_blank", rel: "noopener noreferrer" }, label);
}
