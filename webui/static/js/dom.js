// Describes the page as plain objects, and brings the real one into line with them. Elements are kept where they
// can be, so that an update never steals focus or swallows a tap. Text only ever becomes text nodes.

const SVG = "http://www.w3.org/2000/svg";
const LIVE_PROPERTIES = new Set(["value", "checked"]);
const drawn = new WeakMap();

/** h("button.big", { onclick }, "Deal"). The attributes may be left out; null and false children are skipped. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const first = children[0];
  const hasAttributes = first?.constructor === Object && !("tag" in first);
  const { key, class: more, ...attributes } = hasAttributes ? children.shift() : {};
  attributes.class = [...classes, more].flat().filter(Boolean).join(" ") || null;
  return { tag: tag || "div", key, attributes, children };
}

export function patch(parent, children) {
  const wanted = [children].flat(Infinity).filter((child) => child || child === 0);
  const spare = [...parent.childNodes];
  const nodes = wanted.map((child) => {
    const index = spare.findIndex((node) => suits(node, child));
    return index < 0 ? create(parent, child) : spare.splice(index, 1)[0];
  });
  spare.forEach((node) => node.remove());
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
    update(node, wanted[index]);
  });
}

function suits(node, child) {
  if (!child.tag) return node.nodeType === Node.TEXT_NODE;
  const before = drawn.get(node);
  return before?.tag === child.tag && before.key === child.key && kindOf(before) === kindOf(child);
}

function kindOf(child) {
  return child.attributes.class?.split(" ")[0];
}

function create(parent, child) {
  if (!child.tag) return document.createTextNode("");
  const inSvg = child.tag === "svg" || parent.namespaceURI === SVG;
  return inSvg ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

function update(node, child) {
  if (!child.tag) {
    if (node.data !== String(child)) node.data = child;
    return;
  }
  const before = drawn.get(node)?.attributes ?? {};
  drawn.set(node, child);
  for (const name of Object.keys({ ...before, ...child.attributes })) {
    const value = child.attributes[name];
    if (value !== before[name] || LIVE_PROPERTIES.has(name)) setAttribute(node, name, value);
  }
  patch(node, child.children);
}

function setAttribute(node, name, value) {
  if (name.startsWith("on")) node[name] = value;
  else if (LIVE_PROPERTIES.has(name)) node[name] = value ?? "";
  else if (name.startsWith("--")) node.style.setProperty(name, value ?? null);
  else if (value == null || (value === false && !name.startsWith("aria-"))) node.removeAttribute(name);
  else node.setAttribute(name, value);
}
