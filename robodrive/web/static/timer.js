// The clock of a timed game. It runs only while its player can see the table.

import { byId, html, picture } from "../common/dom.js";
import { sheet } from "./sheet.js";
import { act, store } from "./store.js";

/** The mat that was in sight at the last redraw, or null behind a sheet. */
let inSight = null;
const beingPaused = new Set();

export function timer() {
  const seconds = html("span", { id: "seconds" });
  return html("span", { class: "timer row", role: "timer" }, picture("icon-timer"), seconds);
}

export function drawSeconds() {
  if (!byId("seconds")) return;
  const { seconds_left: leftS, timer: waiting } = store.mat.game;
  const sinceS = (performance.now() - store.receivedMs) / 1000;
  const nowS = leftS === null ? waiting.seconds_to_come : leftS - sinceS;
  byId("seconds").textContent = Math.max(0, Math.ceil(nowS));
}

/** A timer that has been paused once waits for each player, so none starts out of sight. */
export function holdTimers() {
  const before = inSight;
  inSight = sheet.id ? null : store.matIndex;
  store.state.mats.forEach(async ({ game }, mat) => {
    const isCovered = mat === before && mat !== inSight;
    if (!game.timer || (game.timer.waits && !isCovered) || beingPaused.has(mat)) return;
    beingPaused.add(mat);
    await act("pause-timer", { mat });
    beingPaused.delete(mat);
  });
}

setInterval(drawSeconds, 250);
