// The second half of a double tap does nothing, whatever has slid under the finger by then.
//
// Only a part that has `data-repeats`, such as a card in the hand, takes two quick taps as two.

const DOUBLE_TAP_MS = 600;
const SAME_PLACE_PX = 20;

export function ignoreDoubleTaps() {
  let last = null;

  function onClick(event) {
    if (event.detail === 0) return; // It came from the keyboard.
    const part = event.target.closest("[data-key]");
    const tap = { x: event.clientX, y: event.clientY, ms: event.timeStamp, key: part?.dataset.key };
    // A label passes its tap on to its box, with the same time.
    const isSecond =
      last &&
      tap.ms !== last.ms &&
      tap.ms - last.ms < DOUBLE_TAP_MS &&
      Math.hypot(tap.x - last.x, tap.y - last.y) < SAME_PLACE_PX;
    const repeats = part?.hasAttribute("data-repeats") && tap.key === last?.key;
    if (!isSecond || repeats) {
      last = tap;
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  document.addEventListener("click", onClick, { capture: true });
  // A key, or a visit to another window, comes between two taps and makes them separate.
  for (const type of ["keydown", "blur"]) window.addEventListener(type, () => (last = null));
}
