// The catalogue, in the reader's language. words.py puts it in the page.

import { byId } from "./dom.js";

const templates = JSON.parse(byId("words").textContent);

export const capitalised = (words) => words.replace(/^./u, (first) => first.toUpperCase());

/** A message. One with a plural needs a `count`. */
export function say(id, values = {}) {
  const [entry, { count }] = [templates[id], values];
  const template = Array.isArray(entry) ? entry[Math.min(count, 100 + (count % 100))] : entry;
  return template.replace(/\{(\w+)(:cap)?\}/g, (_, name, cap) =>
    cap ? capitalised(String(values[name])) : values[name],
  );
}

/** What a card, a facing or the like is called, if a names.toml lists it. */
export const nameOf = (kind, word, unlessListed = word) =>
  templates[`${kind}.${word}`] ?? unlessListed;

export const titled = (piece) => nameOf("piece", piece, capitalised(piece));
