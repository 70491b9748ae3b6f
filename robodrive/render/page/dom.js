// Building elements. Strings always become text, never markup, so users' words are safe here.

const SVG = "http://www.w3.org/2000/svg";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(SVG, tag), attributes, children);

export const byId = (id) => document.getElementById(id);

/** A picture from the sprite, inside a drawing. */
export const use = (art, attributes = {}) => svg("use", { href: `#art-${art}`, ...attributes });

/** A picture from the sprite, on its own. */
export const picture = (art) =>
  svg("svg", { viewBox: "-50 -50 100 100", class: "picture", "aria-hidden": "true" }, use(art));

/** Replace what an element holds. Focus stays with the child that has the same `data-key`. */
export function show(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...present(children));
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

const shown = new WeakMap();

/** Redraw only when `data` has changed, so that nothing is replaced under a finger. */
export function showIfChanged(parent, data, build) {
  const text = JSON.stringify(data);
  if (shown.get(parent) === text) return;
  shown.set(parent, text);
  show(parent, build());
}
