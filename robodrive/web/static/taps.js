// What counts as a tap, on a page that is redrawn whenever the server has news.
//
// The second half of a double tap does nothing, whatever has slid under the finger by then.
// Only a part that has `data-repeats`, such as a card in the hand, takes two quick taps as two.
//
// A part that is redrawn while it is held down still gets its tap, once, unless something
// else has taken its place. So does a card in the hand when a finger slips on it, or when two
// fingers overlap. A browser sends no click in any of these cases.

/** From letting go to pressing again, since a small child presses for long. */
const DOUBLE_TAP_MS = 500;
const SAME_PLACE_PX = 20;

const partOf = (element) => element?.closest("[data-key]");
const repeats = (part) => part && part.hasAttribute("data-repeats");
const nameOf = (part) => part.getAttribute("aria-label") ?? part.textContent;

/** The part under the pointer, if it is `part` or what has been drawn in its stead. */
export function samePartAt(event, part) {
  const found = partOf(document.elementFromPoint(event.clientX, event.clientY));
  return found?.dataset.key === part.dataset.key ? found : null;
}

export function watchTaps() {
  /** The part that each finger is on. */
  const held = new Map();
  let [last, pressedMs, isHandled] = [null, 0, false];

  function counts(event, part) {
    const tap = { x: event.clientX, y: event.clientY, ms: event.timeStamp, key: part?.dataset.key };
    // A label passes its tap on to its box, with no press in between.
    const isSecond =
      last &&
      pressedMs > last.ms &&
      pressedMs - last.ms < DOUBLE_TAP_MS &&
      Math.hypot(tap.x - last.x, tap.y - last.y) < SAME_PLACE_PX;
    if (isSecond && !(repeats(part) && tap.key === last.key)) return false;
    last = tap;
    return true;
  }

  function onPress(event) {
    held.set(event.pointerId, event.button === 0 && partOf(event.target));
    [pressedMs, isHandled] = [event.timeStamp, false];
  }

  /** Where the browser's own click cannot be relied on, this sends one and drops the browser's. */
  function onRelease(event) {
    const part = held.get(event.pointerId);
    held.delete(event.pointerId);
    const isQuickTouch = event.pointerType === "touch" && repeats(part);
    if (!part || (part.isConnected && !isQuickTouch)) return;
    isHandled = true;
    const now = samePartAt(event, part);
    if (!now || nameOf(now) !== nameOf(part) || !counts(event, part)) return;
    now.blur();
    // The old part does what was pressed: a Done, say, answers the cue that was on show then.
    // A form's parts work only while they are on the page.
    const target = part.matches("input, label, [type=submit]") ? now : part;
    target.dispatchEvent(new MouseEvent("click", { cancelable: true }));
  }

  function onClick(event) {
    if (event.detail === 0) return; // It came from the keyboard.
    if (!isHandled && counts(event, partOf(event.target))) return;
    event.preventDefault();
    event.stopPropagation();
  }

  document.addEventListener("pointerdown", onPress, { capture: true });
  document.addEventListener("pointerup", onRelease, { capture: true });
  document.addEventListener("click", onClick, { capture: true });
  // A key, or a visit to another window, comes between two taps and makes them separate.
  for (const type of ["keydown", "blur"]) window.addEventListener(type, () => (last = null));
}
