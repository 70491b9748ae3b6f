// What the page knows, and the one way to change the game: asking the server.

import { byId } from "../common/dom.js";
import { hooksOf } from "../common/hooks.js";
import { say } from "../common/words.js";
import { post, reasonFor } from "./api.js";

const TOAST_MS = 5000;

export const store = {
  state: null,
  receivedMs: 0,
  matIndex: Number(location.hash.slice(1)) || 0,
  /** Where a tapped card goes: in which line, and in which gap. A null gap is the end. */
  caret: { line: "main", gap: null },
  redraw: () => {},
  get mat() {
    return this.state.mats[this.matIndex] ?? this.state.mats[0];
  },
  get board() {
    return this.mat.board;
  },
  get hooks() {
    return hooksOf(this.board);
  },
  get isTeacher() {
    return this.state.role === "teacher";
  },
};

/** Replies can overtake each other, so an older state is dropped. */
export function receive(state) {
  if (store.state && state.version <= store.state.version) return;
  const turn = () => String([store.mat.key, store.mat.game.player, store.mat.game.turns]);
  const before = store.state && turn();
  [store.state, store.receivedMs] = [state, performance.now()];
  if (store.matIndex >= state.mats.length) store.matIndex = 0;
  if (turn() !== before) store.caret = { line: "main", gap: null };
  store.redraw();
}

/** The badge beside the title. It is a live region, so it is touched only when it changes. */
export function showStatus(text, isGreen) {
  const badge = { className: isGreen ? "badge real" : "badge", textContent: text, hidden: !text };
  if (byId("source").textContent !== text) Object.assign(byId("source"), badge);
}

let toastTimer;

export function toast(message) {
  const element = byId("toast");
  [element.textContent, element.hidden] = [message ?? "", !message];
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), TOAST_MS);
}

document.addEventListener("refused", (event) => toast(event.detail));

/** Resolves to the reply, or to null once a refusal has been shown. */
export const explained = (asking) =>
  asking.catch((error) => {
    toast(reasonFor(error, "web.no-contact-try-again"));
    return null;
  });

let queue = Promise.resolve();
let stops = 0;

/** Actions go one at a time, in the order in which they were pressed. Resolves to whether it was done. */
export function act(what, details = {}) {
  const [mat, stopsBefore] = [store.matIndex, stops];
  queue = queue.then(async () => {
    if (stops !== stopsBefore) return false;
    const state = await explained(post("act", { do: what, mat, ...details }));
    if (!state) return false;
    toast(null);
    receive(state);
    return true;
  });
  return queue;
}

/** Stop overtakes what is waiting to be sent, and goes again after anything already on its way. */
export async function stop() {
  stops += 1;
  const first = explained(post("stop"));
  queue = queue.then(() => first).then(() => explained(post("stop")));
  const state = await queue;
  if (!state) return;
  receive(state);
  if (!state.mats.some((mat) => mat.trouble)) toast(say("web.nothing-was-moving"));
}
