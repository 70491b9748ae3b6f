// The camera's picture, in place of the drawn board. It is only ever on the canvas.

import { byId, html } from "../common/dom.js";
import { checkbox } from "../common/widgets.js";
import { say } from "../common/words.js";
import { RETRY_MS, pause, post } from "./api.js";
import { store } from "./store.js";

const BETWEEN_FRAMES_MS = 120;

const canvas = html("canvas", { role: "img", "aria-label": say("web.camera-picture") });
const caption = html("figcaption");
const figure = html("figure", { id: "camera" }, canvas, caption);
let wanted = false;
let following = false;

const isShown = () => wanted && store.mat.camera;

async function drawFrame() {
  const matIndex = store.matIndex;
  const reply = await post("camera", { do: "look", mat: matIndex }).catch(() => null);
  if (matIndex !== store.matIndex || !isShown()) return true;
  caption.textContent = reply ? reply.lines.join(" ") : say("web.offline");
  canvas.hidden = !reply?.picture; // An old picture would pass for a new one.
  if (!reply?.picture) return false;
  const bytes = Uint8Array.from(atob(reply.picture), (letter) => letter.charCodeAt(0));
  const frame = await createImageBitmap(new Blob([bytes]));
  [canvas.width, canvas.height] = [frame.width, frame.height];
  canvas.getContext("2d").drawImage(frame, 0, 0);
  frame.close();
  return true;
}

async function follow() {
  following = true;
  try {
    while (isShown()) {
      const inSight = !document.hidden && !byId("play").hidden;
      await pause(inSight && (await drawFrame()) ? BETWEEN_FRAMES_MS : RETRY_MS);
    }
  } finally {
    following = false;
    canvas.width = 0;
  }
}

export function drawCamera() {
  byId("stage").classList.toggle("watched", Boolean(isShown()));
  if (!isShown()) return figure.remove();
  if (!figure.isConnected) byId("stage").prepend(figure);
  if (!following) follow();
}

export function cameraSwitch() {
  return checkbox("web.show-camera", wanted, (on) => {
    wanted = on;
    drawCamera();
  });
}
