// Small parts that several panels use. An `id` is a message's, and is also the part's `data-key`.

import { html, picture } from "./dom.js";
import { say } from "./words.js";

/** With a `why`, a part is out of use, and a tap on it shows that reason. */
export function unlessBarred({ why, ...attributes }) {
  if (!why) return attributes;
  const onclick = (event) => {
    event.preventDefault();
    document.dispatchEvent(new CustomEvent("refused", { detail: why }));
  };
  return { ...attributes, "aria-disabled": "true", onclick };
}

export function button(id, art, onclick, { label = say(id), kind = "", ...attributes } = {}) {
  const all = { type: "button", class: `button ${kind}`, "data-key": id, onclick, ...attributes };
  return html("button", unlessBarred(all), art && picture(art), html("span", {}, label));
}

export function tab(key, pressed, onclick, content, attributes = {}) {
  const all = { class: "tab", "aria-pressed": pressed?.toString(), "data-key": key, onclick };
  return html("button", unlessBarred({ ...all, ...attributes }), content);
}

export const tabs = (...content) => html("div", { class: "tabs" }, content);
export const field = (...content) => html("label", { class: "field" }, content);
export const headline = (text) => html("p", { class: "headline" }, text);
export const detail = (text) => text && html("p", { class: "detail" }, text);

export function notice(kind, art, ...content) {
  const words = html("div", { class: "words" }, content);
  return html("div", { class: `panel row notice ${kind}` }, picture(art), words);
}

/** `choices` are pairs of a value and its words. */
export function select(id, choices, chosen, set) {
  const option = ([value, text]) => html("option", { value, selected: value === chosen }, text);
  const onchange = (event) => set(event.target.value);
  return field(say(id), html("select", { "data-key": id, onchange }, choices.map(option)));
}

export function checkbox(id, checked, set) {
  const onchange = (event) => set(event.target.checked);
  const box = html("input", { type: "checkbox", checked, "data-key": id, onchange });
  return html("label", { class: "field", "data-key": `${id} label` }, box, say(id));
}

/** A number between two buttons, which `fewer` and `more` name. */
export function stepper(key, face, { fewer, more, least, most }, value, set) {
  const step = (next, label, name) =>
    button(`${key} ${label}`, null, () => set(next), {
      label,
      "aria-label": name,
      "data-repeats": true,
      why: (next < least || next > most) && say("page.range", { least, most }),
    });
  const parts = [step(value - 1, "−", fewer), html("b", {}, value), step(value + 1, "+", more)];
  return html("span", { class: "field stepper" }, face, parts);
}

/** Lets a square's part of a drawing be pressed like a button, by finger, mouse or keyboard. */
export const pressable = (id, square, onclick) => ({
  role: "button",
  tabindex: 0,
  "aria-label": say(id, { square }),
  "data-key": `${id} ${square}`,
  onclick,
  onkeydown: (event) => {
    if (!["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    onclick();
  },
});
