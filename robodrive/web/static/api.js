// Talking to the server. Paths are relative, so a pupil's token is part of every one.

import { html } from "../common/dom.js";
import { say } from "../common/words.js";

const RETRY_MS = 1000;

class Refusal extends Error {}

/** The server's own words, or else this message about having no contact. */
export const reasonFor = (error, id) => (error instanceof Refusal ? error.message : say(id));

/** The browser's own storage, which a private window may withhold. */
export const memory = {
  read(key) {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  },
  write(key, value) {
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {
      // It is then remembered only until the page is reloaded.
    }
  },
};

const hex = (byte) => byte.toString(16).padStart(2, "0");
const randomWord = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), hex).join("");

const tablet = memory.read("tablet") ?? randomWord();
memory.write("tablet", tablet);

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function request(path, options) {
  const headers = { tablet, "content-type": "application/json" };
  const response = await fetch(`api/${path}`, { ...options, headers });
  if (response.ok) return response.json();
  const reason = await response.json().catch(() => null);
  throw new Refusal(reason?.message ?? say("web.failed"));
}

export const get = (path) => request(path, { cache: "no-store" });
export const post = (path, body = {}) =>
  request(path, { method: "POST", body: JSON.stringify(body) });

/** Calls `onState` whenever the server has news, and `onContact` with any trouble in reaching it. */
export async function watch(onState, onContact) {
  let version = "";
  for (;;) {
    try {
      const state = await get(`state?after=${version}`);
      const isNews = state.version !== version;
      version = state.version;
      onContact(null);
      onState(state);
      if (!isNews) await pause(300);
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof TypeError)) console.error(error);
      onContact(reasonFor(error, "web.offline"));
      version = "";
      await pause(RETRY_MS);
    }
  }
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
