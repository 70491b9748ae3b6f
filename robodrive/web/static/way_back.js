// No tap asks "Are you sure?". After one that takes something away, this offers it back.

import { byId, html, showIfChanged } from "../common/dom.js";
import { button } from "../common/widgets.js";
import { say } from "../common/words.js";
import { act, store } from "./store.js";

const OPEN_MS = 12_000;

let offered = null;
let foldTimer;
let isFolded = false;

function unfold() {
  isFolded = false;
  clearTimeout(foldTimer);
  foldTimer = setTimeout(() => drawWayBack((isFolded = true)), OPEN_MS);
}

/** After a while it folds into one small button, so that it hides no square. */
export function drawWayBack() {
  const way = store.state.way_back;
  // One that comes up because a later one was undone must not open under the finger.
  if (way && way.number !== offered?.number) {
    if (way.number < offered?.number) isFolded = true;
    else unfold();
  }
  offered = way;
  showIfChanged(byId("way-back"), [way, isFolded], () => {
    if (!way) return null;
    const bare = (id) => ({ label: "", "aria-label": say(id) });
    if (isFolded) {
      return button(
        "web.bring-back",
        "icon-undo",
        () => drawWayBack(unfold()),
        bare("web.bring-back"),
      );
    }
    return html(
      "div",
      { class: "panel row" },
      html("b", {}, way.text),
      button("web.bring-back", "icon-undo", () => act("bring-back", { number: way.number })),
      store.isTeacher &&
        button(
          "web.let-go",
          "icon-clear",
          () => act("let-go", { number: way.number }),
          bare("web.let-go"),
        ),
    );
  });
}
