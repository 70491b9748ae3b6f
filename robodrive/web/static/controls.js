// Run, Step, Hint and the other controls, and their keys.

import { byId, html, picture, showIfChanged } from "../common/dom.js";
import { button } from "../common/widgets.js";
import { playback } from "./playback.js";
import { act, stop, store } from "./store.js";
import { handOf, lay, takeBack } from "./table.js";

const CARD_KEYS = { ArrowUp: "forward", ArrowLeft: "left", ArrowRight: "right" };
const BUTTON_KEYS = { Enter: "run", r: "run", s: "step", h: "hint", u: "undo" };
const PRESSES = { run: () => run(false), step: () => run(true), pupil: () => act("next-pupil") };

function run(oneCard) {
  if (store.isTeacher) return act(oneCard ? "step" : "run");
  playback.stepping = oneCard;
  return playback.current ? playback.pace(oneCard) : act("run");
}

/** Unless it is in PRESSES, a control's id is the action that it asks for. */
function control([id, { words, enabled, kind, art = `icon-${id}` }]) {
  const press = PRESSES[id] ?? (() => act(id));
  return button(words, art, press, { id, kind, "data-key": id, disabled: !enabled, "data-repeats": id === "step" });
}

export function drawControls(mat) {
  const [{ game, busy }, { solo, queue }] = [mat, store.state];
  const free = !busy && !mat.trouble && !mat.waiting && solo !== false;
  const canStart = free ? game.ready : Boolean(mat.waiting) && !busy && !mat.trouble;
  const canGoBack = !(busy && store.isTeacher) && solo !== false;
  const usual = {
    run: { words: "web.run", enabled: canStart || Boolean(mat.paused), kind: "go" },
    step: { words: "web.step", enabled: canStart || Boolean(busy && !mat.connecting && !mat.cue) },
    hint: { words: "web.hint", enabled: free && !game.ended && !game.computer_to_move },
  };
  const main = store.hooks.controls(usual, mat, free);
  const minor = {
    undo: { words: "web.undo", enabled: canGoBack && game.can_undo },
    clear: { words: "web.clear", enabled: free && game.rows.some((row) => row.loose.length) },
    restart: { words: "web.restart", enabled: canGoBack },
  };
  if (store.isTeacher) {
    const kind = free && mat.pupil && queue.length > 0 ? "go" : "";
    minor.pupil = { words: "web.next-pupil", enabled: canGoBack, kind };
  }
  const timed = free && game.seconds_left !== null;
  showIfChanged(byId("controls"), [main, minor, timed], () => [
    html("div", { class: "main tabs" }, Object.entries(main).map(control), timed && timer()),
    html("div", { class: "minor tabs" }, Object.entries(minor).map(control)),
  ]);
  drawSeconds();
}

function timer() {
  const seconds = html("span", { id: "seconds" });
  return html("span", { class: "timer row", role: "timer" }, picture("icon-timer"), seconds);
}

function drawSeconds() {
  if (!byId("seconds")) return;
  const leftS = store.mat.game.seconds_left - (performance.now() - store.receivedMs) / 1000;
  byId("seconds").textContent = Math.max(0, Math.ceil(leftS));
}

function onKey(event) {
  if (!store.state) return;
  if (event.key === "Escape" && store.isTeacher) return event.repeat || stop();
  const typing = event.target.closest("input, select, textarea");
  const pressing = event.key === "Enter" && event.target.closest("button, summary, [role=button]");
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (typing || pressing || modified || byId("play").hidden) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const hand = byId("hand").inert ? [] : handOf(store.mat.game).map((choice) => choice.card);
  const meant = store.hooks.keys[key] ?? CARD_KEYS[key] ?? BUTTON_KEYS[key] ?? hand[key - 1];
  if (hand.includes(meant)) lay(meant);
  else if (key === "Backspace" && hand.length) takeBack();
  else if (byId(meant)) byId(meant).click();
  else return;
  event.preventDefault();
}

document.addEventListener("keydown", onKey);
// What was tapped must not keep the focus, or Enter would press it again instead of running.
byId("play").addEventListener("click", (event) => event.detail && document.activeElement?.blur());
setInterval(drawSeconds, 250);

// Stop acts as soon as it is touched. A click with no pointer comes from the keyboard.
byId("stop").addEventListener("pointerdown", stop);
byId("stop").addEventListener("click", (event) => event.detail === 0 && stop());
