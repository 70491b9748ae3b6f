// The queue: the teacher's view of it, a pupil's way into it, and the link that pupils join by.

import { byId, html, showIfChanged, svg } from "../common/dom.js";
import { button, detail, tab, tabs } from "../common/widgets.js";
import { say } from "../common/words.js";
import { memory } from "./api.js";
import { act, showStatus, store } from "./store.js";

const NAME_LETTERS = 30;
const NAMES_OFFERED = 6;
const DOUBLE_TAP_MS = 1000;

export function drawQueue({ busy }) {
  const { queue } = store.state;
  const item = ({ number, name }) => {
    const call = () => act("next-pupil", { number });
    return html("li", {}, tab(number, null, call, name, { disabled: busy }));
  };
  showIfChanged(byId("class"), [queue, busy], () => {
    const count = html("b", { class: "detail" }, say("web.waiting", { count: queue.length }));
    const list = html("ol", { "aria-label": say("web.queue") }, queue.map(item));
    return queue.length > 0 && html("div", { class: "queue row" }, count, list);
  });
}

const nameBox = html("input", {
  "aria-label": say("web.your-name"),
  placeholder: say("web.your-name"),
  maxlength: NAME_LETTERS,
  autocomplete: "off",
  list: "names",
});
const earlierNames = html("datalist", { id: "names" });
const submit = button("web.hand-in", "icon-pupil", null, { type: "submit" });
const form = html("form", { class: "row", onsubmit: handIn }, nameBox, earlierNames, submit);

function offerNames(names) {
  memory.write("names", names);
  earlierNames.replaceChildren(...names.map((name) => html("option", { value: name })));
}

offerNames(memory.read("names") ?? []);

let handedInMs = -Infinity;

/** The box is emptied, or the next child to hold the tablet would replace this one's program. */
async function handIn(event) {
  event.preventDefault();
  const name = nameBox.value.trim();
  if (!name && performance.now() - handedInMs < DOUBLE_TAP_MS) return;
  if (!(await act("hand-in", { name }))) return;
  [nameBox.value, handedInMs] = ["", performance.now()];
  const names = new Set([name, ...(memory.read("names") ?? [])]);
  offerNames([...names].filter(Boolean).slice(0, NAMES_OFFERED));
}

export function drawHandIn() {
  const { place, called, solo } = store.state;
  showIfChanged(byId("menu"), solo, () => solo && form);
  if (place) showStatus(say("web.handed-in", { number: place }), true);
  else showStatus(called ? say("web.your-turn") : "", true);
}

function qrCode(rows) {
  const dots = rows.flatMap((row, y) =>
    [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const view = `-4 -4 ${rows.length + 8} ${rows.length + 8}`;
  const about = { role: "img", "aria-label": say("web.qr-code") };
  return svg("svg", { class: "code", viewBox: view, ...about }, svg("path", { d: dots.join("") }));
}

function dismissButton({ number, name }) {
  const words = { label: name, "aria-label": say("web.dismiss", { name }) };
  return button(number, "icon-clear", () => act("dismiss", { number }), words);
}

/** A sheet. */
export function classSheet(parent) {
  const draw = () => {
    const { invitation, queue, folder } = store.state;
    showIfChanged(parent, [invitation, queue, folder], () => {
      const words = [
        html("h2", {}, say("web.scan")),
        html("p", { class: "link" }, invitation.link),
        html("p", {}, say("web.try-a-program")),
        html("h2", {}, say("web.waiting", { count: queue.length })),
        tabs(queue.map(dismissButton)),
        folder && detail(say("web.saved-in", { folder })),
      ];
      return html("div", { class: "invitation" }, qrCode(invitation.code), html("div", {}, words));
    });
  };
  draw();
  return draw;
}
