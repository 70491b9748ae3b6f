// A sheet takes the place of the game, below the header, so Stop is never covered.

import { byId, html } from "../common/dom.js";
import { store } from "./store.js";

export const sheet = { id: null, update: null };

/** `fill` draws into the element that it is given, and may return a function that redraws it. */
export function openSheet(id, fill) {
  const content = html("div", { class: "content" });
  byId("sheet").replaceChildren(content);
  byId("sheet").hidden = !id;
  byId("play").hidden = Boolean(id);
  const update = fill?.(content);
  Object.assign(sheet, { id, update: typeof update === "function" ? update : null });
  store.redraw();
}

export const closeSheet = () => openSheet(null);
