// The cards on the table and in the hand. What may go where is the server's to say.
//
// A player has a "main" line, and may have a second, which the routes' `frog` keys are about.

import { byId, html, picture, showIfChanged } from "../common/dom.js";
import { playerOf } from "../common/hooks.js";
import { cardFace, ownerLabel, showLines } from "../common/lines.js";
import { nameOf, say } from "../common/words.js";
import { draggable } from "./drag.js";
import { act, store } from "./store.js";

const HIDDEN = "?";
const CARD_NAMES = { forward2: "web.card-forward2", [HIDDEN]: "web.card-hidden" };

const isSecond = (line) => line !== "main";
const isMine = (row, game) => !row.aside && (game.ended || row.player === game.player);
const faceOf = (card) => (card === HIDDEN ? "hidden" : store.hooks.cardFace(card, store.mat));

export const handOf = (game) => game.choices.filter(({ card }) => !store.hooks.isOnBoard(card));

function cardName(card) {
  const id = store.hooks.cardNames[card] ?? CARD_NAMES[card];
  return id ? say(id) : card.replace(/\S+/g, (word) => nameOf("card", word));
}

function rowOf(line) {
  const { rows, player } = store.mat.game;
  return rows.find((row) => row.player === player && row.kind === line);
}

/** A floating card leaves the line when another is laid, so it takes up no slot. */
function layAt(card, { line, gap }) {
  const isPastFloating = gap !== null && store.hooks.floatingSlot(rowOf(line)) < gap;
  return act("lay", { card, frog: isSecond(line), slot: isPastFloating ? gap - 1 : gap });
}

export async function lay(card) {
  const caret = { ...store.caret };
  if (caret.gap !== null) store.caret.gap = store.hooks.gaps === "many" ? caret.gap + 1 : null;
  if (!(await layAt(card, caret))) moveCaret(caret);
}

export function takeBack(line = store.caret.line, slot = null) {
  const leavesGap = slot !== null && slot < rowOf(line).cards.length - 1;
  store.caret = { line, gap: leavesGap && store.hooks.gaps === "many" ? slot : null };
  return act("take-back", { frog: isSecond(line), slot });
}

async function moveCard(card, line, slot, target) {
  if (!(await takeBack(line, slot)) || !target) return;
  const gap = target.line === line && target.gap > slot ? target.gap - 1 : target.gap;
  if (!(await layAt(card, { line: target.line, gap }))) await layAt(card, { line, gap: slot });
  moveCaret({ line: target.line, gap: null });
}

function moveCaret(caret) {
  store.caret = caret;
  store.redraw();
}

function chooseGap(row, gap) {
  const floating = row.cards[store.hooks.floatingSlot(row)];
  if (floating) layAt(floating, { line: row.kind, gap });
  else moveCaret({ line: row.kind, gap: gap < row.cards.length ? gap : null });
}

export function drawTable(mat) {
  const [{ game, hint }, { board, hooks, caret }] = [mat, store];
  const watching = Boolean(mat.busy || mat.trouble || mat.waiting);
  byId("running").hidden = !watching;
  byId("rows").hidden = watching;
  byId("hand").inert = watching;
  byId("hand").hidden = Boolean(mat.trouble);
  if (watching) {
    const running = { lines: hooks.runningLines(mat), lit: mat.frame.lit };
    showLines(byId("running"), mat.waiting ? { lines: mat.waiting } : running, board);
    return;
  }
  const rows = [...hooks.rows(mat)].sort((a, b) => isMine(b, game) - isMine(a, game));
  const hand = handOf(game);
  const faces = [...rows.flatMap((row) => row.cards), ...hand.map(({ card }) => card)].map(faceOf);
  const table = [mat.key, rows, faces, game.player, game.winners, caret, hint];
  showIfChanged(byId("rows"), table, () => [
    hooks.aboveRows(game, board, act),
    rows.map((row) => drawRow(row, game, hint)),
  ]);
  const looks = [hand, hand.map(({ card }) => faceOf(card)), caret.line, hint?.card];
  showIfChanged(byId("hand"), looks, () => hand.map((each, n) => drawChoice(each, n, hint)));
}

function drawRow(row, game, hint) {
  const mine = isMine(row, game);
  const hasGaps = mine && store.hooks.gaps !== "none";
  const open = hasGaps && !game.ended && row.cards.length < (row.size ?? Infinity);
  const end = row.cards.length;
  const caret = store.caret.line === row.kind && Math.min(store.caret.gap ?? end, end);
  const hinted = hint?.card && Boolean(hint.frog) === isSecond(row.kind) ? hint.slot : null;
  const gap = (index, kind) =>
    html("button", {
      class: `${kind} ${index === caret ? "caret" : ""} ${index === hinted ? "hinted" : ""}`,
      "aria-label": say(row.gapName ?? "web.gap", { number: index + 1 }),
      "data-gap": index,
      "data-key": `${row.kind} gap ${index}`,
      onclick: () => chooseGap(row, index),
    });
  const cards = row.cards.map((card, slot) =>
    html("span", { class: "pair" }, open && gap(slot, "gap"), drawLaid(row, card, slot)),
  );
  const empty = game.ended ? 0 : Math.max(0, (row.size ?? 0) - end - Number(open));
  const slots = Array.from({ length: empty }, () => html("span", { class: "card slot" }));
  return html(
    "div",
    { class: `line ${mine ? "mine" : "theirs"}`, "data-line": hasGaps && row.kind },
    ownerLabel({ ...playerOf(store.board, row.player), ...row.owner }),
    html("div", { class: "cards" }, cards, open && gap(end, "card slot"), slots),
  );
}

function drawLaid(row, card, slot) {
  const [name, face] = [cardName(card), cardFace(faceOf(card))];
  const fixed = { class: "card", role: "img", "aria-label": name, "data-laid": true };
  if (!row.loose.includes(slot)) return html("span", fixed, face);
  const attributes = {
    class: `card ${slot === store.hooks.floatingSlot(row) ? "fresh" : ""}`,
    "aria-label": say("web.take-back", { card: name, number: slot + 1 }),
    "data-laid": true,
    "data-key": `${row.kind} ${slot}`,
    onclick: () => takeBack(row.kind, slot),
    onpointerdown: draggable((target) => moveCard(card, row.kind, slot, target)),
  };
  return html("button", attributes, face);
}

function drawChoice({ card, left, slots, frog_slots: secondSlots, note }, index, hint) {
  const usable = (isSecond(store.caret.line) ? secondSlots : slots).length > 0;
  const art = store.hooks.noteArt[note];
  const counted = left !== null && say("web.cards-left", { count: left });
  const drop = (target) =>
    target ? layAt(card, target) : store.hooks.gaps === "none" && lay(card);
  const attributes = {
    class: `choice ${hint?.card?.split(" ").includes(card) ? "hinted" : ""}`,
    "aria-label": say("web.lay", { card: cardName(card) }),
    "aria-description": note ? nameOf("note", note) : counted,
    "aria-disabled": !usable && "true",
    "aria-keyshortcuts": index < 9 && String(index + 1),
    "data-key": card,
    "data-repeats": true,
    onclick: () => lay(card),
    onpointerdown: draggable(drop),
  };
  const corner = (art || counted) && html("span", { class: "count" }, art ? picture(art) : left);
  const name = html("span", { class: "name" }, cardName(card));
  return html("button", attributes, cardFace(faceOf(card)), name, corner);
}
