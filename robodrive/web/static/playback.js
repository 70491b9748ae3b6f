// A pupil's turn comes as frames, which the tablet plays by itself.

import { frameAt, wholeFrames } from "../common/motion.js";

export const playback = {
  seenId: undefined,
  /** The turn that is being shown, and how far it has got. */
  current: null,
  /** Set before a turn is sent, to pause after its first card. */
  stepping: false,

  /** A turn that was there before the page loaded is not played again. */
  load(next, nowS) {
    const id = next?.id ?? null;
    if (id === this.seenId) return;
    const firstSight = this.seenId === undefined;
    this.seenId = id;
    this.current = null;
    if (!next || firstSight) return;
    this.current = { ...next, frames: wholeFrames(next.frames), timeS: next.start_s, tickS: nowS };
    this.pace(this.stepping);
  },

  /** Play on for one card, or to the end. */
  pace(oneCard) {
    const { pauses, timeS, end_s: endS } = this.current;
    this.current.untilS = (oneCard && pauses.find((pauseS) => pauseS > timeS)) || endS;
  },

  advance(nowS) {
    const { current } = this;
    current.timeS = Math.min(current.untilS, current.timeS + nowS - current.tickS);
    current.tickS = nowS;
    if (current.timeS >= current.end_s) this.current = null;
  },

  /** The mat as it would be if robots were playing the turn. */
  over(mat) {
    if (!this.current) return mat;
    const { frames, timeS, untilS } = this.current;
    return { ...mat, frame: frameAt(frames, timeS), busy: true, paused: timeS >= untilS };
  },
};
