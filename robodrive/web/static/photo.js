// The camera button. The server finds the tags in a photo, and laying them is an action like others.

import { byId } from "../common/dom.js";
import { say } from "../common/words.js";
import { postFile } from "./api.js";
import { act, explained, store, toast } from "./store.js";

/** Long enough to find the card that the server asks about. */
const QUESTION_MS = 20_000;

/** The turn that the photo is for. If that has passed when it has been read, the server refuses. */
let turn = null;

/** A page on plain HTTP may not use the camera itself, but a file input opens it. */
export function takePhoto() {
  const { key, game } = store.mat;
  turn = { mat: store.matIndex, key, name: game.player, number: game.turns };
  byId("photo-file").click();
}

function setBeingRead(isBeingRead) {
  store.isReadingPhoto = isBeingRead;
  store.redraw();
}

async function layPhoto({ target }) {
  const [file] = target.files;
  target.value = ""; // Or the same file could not be chosen again.
  if (!file || !turn || store.isReadingPhoto) return;
  toast(null);
  setBeingRead(true);
  const read = await explained(postFile("photo", file), QUESTION_MS);
  if (read && (await act("lay-photo", { ...turn, tags: read.tags }))) {
    store.caret = { line: "main", gap: null };
    toast(say("web.photo-laid"));
  }
  setBeingRead(false);
}

byId("photo-file").addEventListener("change", layPhoto);
