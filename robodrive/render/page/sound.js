// Plays each of a frame's noises once, and has the button that mutes them.

import { html, picture, show } from "./dom.js";
import { startNoise } from "./noises.js";
import { say } from "./words.js";

/** In semitones, for the pieces in their order. */
const VOICES = [0, 5, -4, 9, -7, 2, 12, -2];

const keyOf = (noise) => `${noise.task} ${noise.start_s}`;

/** A browser may forbid storage. The choice then lasts only as long as the page. */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export class Sound {
  #context = null;
  #pieces = [];
  #last = null;
  #playing = new Map();

  /** The choice is remembered for each `kind` of page. Until one is made, it is `muted`. */
  constructor(kind, { muted }) {
    const key = `robodrive-muted-${kind}`;
    const onclick = () => {
      this.#mute(!this.muted);
      stored((storage) => storage.setItem(key, this.muted));
      this.#wake();
    };
    const about = { "aria-label": say("page.sound"), title: say("page.sound") };
    this.button = html("button", { id: "sound", class: "button", onclick, ...about });
    this.#mute((stored((storage) => storage.getItem(key)) ?? String(muted)) === "true");
    for (const type of ["click", "keydown"]) addEventListener(type, () => this.#wake(), true);
  }

  /** Whatever has already happened on this board stays unheard. */
  watch(board) {
    [this.#pieces, this.#last] = [Object.keys(board.cast), null];
    this.silence();
  }

  /** Call it at each drawing. It plays what is new since the last, unless that began before `sinceS`. */
  follow({ noises, lost }, audible, sinceS = -Infinity) {
    const last = this.#last;
    this.#last = { keys: noises.map(keyOf), lost };
    if (!audible) return this.silence();
    if (!last || this.muted || !this.#context) return;
    for (const noise of noises) {
      if (noise.start_s >= sinceS && !last.keys.includes(keyOf(noise))) this.#play(noise);
    }
    if (lost && !last.lost) this.#play({ name: "loss", piece: null });
  }

  silence() {
    for (const output of this.#playing.values()) output.disconnect();
    this.#playing.clear();
  }

  /** A piece has one voice, so at speed a noise cuts off the one before. */
  #play({ name, piece }) {
    const semitones = VOICES[this.#pieces.indexOf(piece) % VOICES.length] ?? 0;
    this.#playing.get(piece)?.disconnect();
    this.#playing.set(piece, startNoise(this.#context, name, semitones));
    this.button.dispatchEvent(new CustomEvent("noise", { detail: { name, piece }, bubbles: true }));
  }

  #mute(muted) {
    this.muted = muted;
    this.button.setAttribute("aria-pressed", !muted);
    show(this.button, picture(muted ? "icon-muted" : "icon-sound"));
    this.silence();
  }

  /** A browser lets a page make sound only from a tap or a key on. */
  #wake() {
    if (this.muted) return;
    this.#context ??= new AudioContext();
    this.#context.resume();
  }
}
