// What counts as a tap, on a page that is redrawn whenever the server has news.
//
// The second half of a double tap does nothing, whatever has slid under the finger by then.
// Only a part that has `data-repeats`, such as a card in the hand, takes two quick taps as two.
//
// A part that is redrawn while it is held down still gets its tap, once.

const DOUBLE_TAP_MS = 600;
const SAME_PLACE_PX = 20;

const partOf = (element) => element?.closest("[data-key]");

/** The part under the pointer, if it is `part` or what has been drawn in its stead. */
export function samePartAt(event, part) {
  const found = partOf(document.elementFromPoint(event.clientX, event.clientY));
  return found?.dataset.key === part.dataset.key ? found : null;
}

export function watchTaps() {
  let [last, pressed, isDelivered] = [null, null, false];

  function counts(event, part) {
    const tap = { x: event.clientX, y: event.clientY, ms: event.timeStamp, key: part?.dataset.key };
    // A label passes its tap on to its box, with the same time.
    const isSecond =
      last &&
      tap.ms !== last.ms &&
      tap.ms - last.ms < DOUBLE_TAP_MS &&
      Math.hypot(tap.x - last.x, tap.y - last.y) < SAME_PLACE_PX;
    const repeats = part?.hasAttribute("data-repeats") && tap.key === last?.key;
    if (isSecond && !repeats) return false;
    last = tap;
    return true;
  }

  function onPress(event) {
    [pressed, isDelivered] = [event.button === 0 && partOf(event.target), false];
  }

  /** For a part that has gone, a browser may send no click, so we send it and drop any other. */
  function onRelease(event) {
    const redrawn = pressed && !pressed.isConnected && samePartAt(event, pressed);
    pressed = null;
    if (!redrawn) return;
    isDelivered = true;
    const click = new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 });
    if (counts(event, redrawn)) redrawn.dispatchEvent(click);
  }

  function onClick(event) {
    if (event.detail === 0 || !event.isTrusted) return; // From the keyboard, or from `onRelease`.
    if (!isDelivered && counts(event, partOf(event.target))) return;
    event.preventDefault();
    event.stopPropagation();
  }

  document.addEventListener("pointerdown", onPress, { capture: true });
  document.addEventListener("pointerup", onRelease, { capture: true });
  document.addEventListener("click", onClick, { capture: true });
  // A key, or a visit to another window, comes between two taps and makes them separate.
  for (const type of ["keydown", "blur"]) window.addEventListener(type, () => (last = null));
}
