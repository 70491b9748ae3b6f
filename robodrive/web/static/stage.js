// Keeps the board on the screen moving between one state and the next.

import { BoardView } from "../common/board.js";
import { byId, html, picture, showIfChanged } from "../common/dom.js";
import { playback } from "./playback.js";
import { act, store } from "./store.js";

const banner = html("div", { id: "banner", class: "row" });
let view = null;
let viewKey = null;
let scheduled = false;

const nowS = () => performance.now() / 1000;

export function drawStage(mat) {
  const { board, key } = mat;
  if (viewKey !== JSON.stringify([key, board])) {
    [view, viewKey] = [new BoardView(board), JSON.stringify([key, board])];
    byId("stage").replaceChildren(view.element, banner);
  }
  store.hooks.drawOverlay(view.layers.overlay, mat, act);
  const won = mat.won && !mat.busy && !mat.trouble;
  showIfChanged(banner, won, () => won && [0, 1, 2].map(() => picture("icon-won")));
  animate();
}

function animate() {
  if (scheduled) return;
  scheduled = true;
  requestAnimationFrame(() => {
    scheduled = false;
    if (store.isTeacher ? drawRobots() : drawPlayback()) animate();
  });
}

/** Both return whether anything still moves. */
function drawRobots() {
  const { mat, state, receivedMs } = store;
  const timeS = mat.time_s + ((performance.now() - receivedMs) / 1000) * state.speed;
  const frame = store.hooks.frame(mat, timeS);
  view.draw(frame, timeS);
  return frame.motions.some((motion) => !motion.halt_s && motion.start_s + motion.seconds > timeS);
}

function drawPlayback() {
  const before = playback.over(store.mat);
  if (playback.current) playback.advance(nowS());
  const after = playback.over(store.mat);
  view.draw(after.frame, playback.current?.timeS ?? Infinity);
  if (["frame", "busy", "paused"].some((part) => before[part] !== after[part])) store.redraw();
  return playback.current;
}
