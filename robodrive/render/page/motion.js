// Where things are at one moment of a frame's motions. Places are [column, row, heading].

const mix = (from, to, share) => from + (to - from) * share;
const eased = (share) => mix(share, share * share * (3 - 2 * share), 0.6);
const shortestTurn = (from, to) => ((((to - from) % 360) + 540) % 360) - 180;

/** From 0 to 1. A motion that was halted stays where it had got to. */
export function shareDone(motion, timeS) {
  const elapsedS = Math.min(timeS, motion.halt_s ?? Infinity) - motion.start_s;
  return motion.seconds > 0 ? Math.max(0, Math.min(1, elapsedS / motion.seconds)) : 1;
}

export const between = (from, to, share) => [
  mix(from[0], to[0], share),
  mix(from[1], to[1], share),
  from[2] + shortestTurn(from[2], to[2] ?? from[2]) * share,
];

export const easedShare = (motion, timeS) => eased(shareDone(motion, timeS));

export function placeAt(rest, motion, timeS) {
  if (!motion) return rest;
  const [x, y, heading] = rest;
  const share = shareDone(motion, timeS);
  switch (motion.type) {
    case "drive":
      return between(rest, motion.to, eased(share));
    case "spin":
      return [x, y, heading + motion.degrees * eased(share)];
    case "wiggle":
    case "cheer":
      return [x, y, heading + 16 * Math.sin(share * 4 * Math.PI)];
    default:
      return rest;
  }
}

/** A glide is over as far as the game goes, so it only lags behind whatever the piece does next. */
export function pieceAt(rest, motions, timeS) {
  const glides = motions.filter((motion) => motion.type === "glide");
  const others = motions.filter((motion) => motion.type !== "glide");
  let [x, y, heading] = placeAt(rest, others.at(-1), timeS);
  for (const glide of glides) {
    const [{ from, to }, left] = [glide, 1 - easedShare(glide, timeS)];
    x += (from[0] - to[0]) * left;
    y += (from[1] - to[1]) * left;
    heading -= shortestTurn(from[2], to[2]) * left;
  }
  return [x, y, heading];
}

/** The index of the last item at or before a time, in a list that is in order of time. */
export function indexAt(items, timeS, timeOf) {
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (timeOf(items[middle]) <= timeS) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Whole frames, from a list of only what changes. */
export function wholeFrames(list) {
  let frame = {};
  return list.map((changes) => (frame = { ...frame, ...changes }));
}

export const frameAt = (frames, timeS) => frames[indexAt(frames, timeS, (frame) => frame.time_s)];
