// The class, as the teacher sees it: the queue, the link that pupils join by, and the folder.

import { byId, html, showIfChanged, svg } from "../common/dom.js";
import { button, detail, tab, tabs } from "../common/widgets.js";
import { say } from "../common/words.js";
import { act, changeClass, store } from "./store.js";

/** One who is waiting for another board than this mat's is shown with that board. */
const labelOf = (ticket) =>
  ticket.key === store.mat.key ? ticket.name : say("web.waiting-for", ticket);

export function drawQueue({ busy, key }) {
  const { waiting } = store.state;
  const inOrder = [...waiting].sort((a, b) => (b.key === key) - (a.key === key));
  const item = (ticket) => {
    const call = () => act("next-pupil", { number: ticket.number });
    const why = busy && say("web.robots-busy");
    return html("li", {}, tab(ticket.number, null, call, labelOf(ticket), { why }));
  };
  showIfChanged(byId("class"), [waiting, busy, key], () => {
    const count = html("b", { class: "detail" }, say("web.waiting", { count: waiting.length }));
    const list = html("ol", { "aria-label": say("web.queue") }, inOrder.map(item));
    return waiting.length > 0 && html("div", { class: "queue row" }, count, list);
  });
}

export function drawFolder() {
  const trouble = store.state.folder_trouble;
  showIfChanged(byId("folder"), trouble, () => {
    const words = html("span", {}, say("web.not-saving"), " ", trouble);
    return (
      trouble && [words, button("web.make-folder", "icon-save", () => changeClass("make-folder"))]
    );
  });
}

function qrCode(rows) {
  const dots = rows.flatMap((row, y) =>
    [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const view = `-4 -4 ${rows.length + 8} ${rows.length + 8}`;
  const about = { role: "img", "aria-label": say("web.qr-code") };
  return svg("svg", { class: "code", viewBox: view, ...about }, svg("path", { d: dots.join("") }));
}

function dismissButton(ticket) {
  const words = { label: labelOf(ticket), "aria-label": say("web.dismiss", ticket) };
  const dismiss = () => act("dismiss", { number: ticket.number });
  return button(ticket.number, "icon-clear", dismiss, words);
}

function howToJoin(invitation) {
  if (!invitation) return html("h2", {}, say("web.no-tablets"));
  return [
    html("h2", {}, say("web.scan")),
    html("p", { class: "link" }, invitation.link),
    html("p", {}, say("web.try-a-program")),
    tabs(button("web.new-link", "icon-lock", () => changeClass("new-link"))),
  ];
}

/** A sheet. */
export function classSheet(parent) {
  const draw = () => {
    const { invitation, waiting, class_folder: folder, folder_warnings: warnings } = store.state;
    showIfChanged(parent, [invitation, waiting, warnings, store.mat.key], () => {
      const words = [
        howToJoin(invitation),
        html("h2", {}, say("web.waiting", { count: waiting.length })),
        tabs(waiting.map(dismissButton)),
        waiting.length > 1 && tabs(button("web.dismiss-all", null, () => act("dismiss-all"))),
        detail(say("web.saved-in", { folder })),
        warnings.map((warning) => html("p", { class: "unwell panel" }, warning)),
      ];
      const code = invitation && qrCode(invitation.code);
      return html("div", { class: "invitation" }, code, html("div", { tabindex: 0 }, words));
    });
  };
  draw();
  return draw;
}
