// Each robot's link and battery, and the choice between several mats.

import { byId, html, picture, showIfChanged } from "../common/dom.js";
import { pieceOf } from "../common/hooks.js";
import { checkbox, tab, tabs } from "../common/widgets.js";
import { capitalised, say, titled } from "../common/words.js";
import { cameraSwitch, drawCamera } from "./camera.js";
import { act, showStatus, store } from "./store.js";

const BATTERY = { max: 100, low: 20, optimum: 100, "aria-label": say("web.battery") };

function drawRobot({ piece, name, linked, battery }) {
  const { art, title = titled(piece) } = pieceOf(store.board, piece) ?? {};
  const low = battery !== null && battery <= BATTERY.low;
  return html(
    "span",
    { class: `robot ${linked && !low ? "" : "unwell"}`, "data-robot": piece },
    art && picture(art),
    html("b", {}, name === piece ? title : capitalised(name)),
    say(linked ? "web.linked" : "web.no-link"),
    battery !== null && [html("meter", { ...BATTERY, value: battery }), `${battery}%`],
  );
}

export function drawRobots({ robots, simulated, camera, asks_cues: asksCues }) {
  showStatus(say(simulated ? "web.simulated" : "web.real"), !simulated);
  showIfChanged(byId("robots"), [robots, simulated, camera, asksCues], () => [
    robots.map(drawRobot),
    simulated && checkbox("web.wait-at-cues", asksCues, (on) => act("ask-cues", { on })),
    camera && cameraSwitch(),
  ]);
  drawCamera();
}

function matLabel({ trouble, cue, pupil, busy, game }, index) {
  const number = index + 1;
  if (trouble || cue) return say(trouble ? "web.mat-stopped" : "web.mat-cue", { number });
  if (pupil) return say("web.mat-pupil", { number, pupil });
  if (busy) return say("web.mat-busy", { number });
  return say(game.turns > 0 && !game.ended ? "web.mat-in-play" : "web.mat-free", { number });
}

function chooseMat(index) {
  store.matIndex = index;
  history.replaceState(null, "", `#${index}`);
  store.redraw();
}

export function drawMats() {
  const { mats } = store.state;
  const labels = mats.map(matLabel);
  const matTab = ({ trouble, cue }, n) => {
    const kind = { class: `tab ${trouble || cue ? "unwell" : ""}` };
    return tab(n, n === store.matIndex, () => chooseMat(n), labels[n], kind);
  };
  const draw = () => mats.length > 1 && tabs(mats.map(matTab));
  showIfChanged(byId("mats"), [labels, store.matIndex], draw);
}
