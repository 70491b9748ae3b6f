// The course: every board as a small picture, game by game.

import { BoardView } from "../common/board.js";
import { html, picture, show } from "../common/dom.js";
import { checkbox, select, tab, tabs } from "../common/widgets.js";
import { capitalised, nameOf, say } from "../common/words.js";
import { get, post } from "./api.js";
import { closeSheet } from "./sheet.js";
import { explained, receive, store } from "./store.js";

/** The timer and the opponent that the teacher has asked for, by game. */
const wishes = {};

export async function chooseBoard(key, game = store.board.game) {
  const { timer, computer, level } = wishes[game] ?? {};
  const state = await explained(
    post("choose", { key, timer, ...(computer && { computer, level }) }),
  );
  if (!state) return;
  receive(state);
  closeSheet();
}

function opponentSettings({ sides, levels }, wish) {
  const against = (side) => [side, say("web.computer-is", { side: nameOf("owner", side) })];
  const players = [["", say("web.two-people")], ...sides.map(against).reverse()];
  const named = levels.map((level) => [level, capitalised(nameOf("level", level))]);
  wish.level ??= levels[Math.floor(levels.length / 2)];
  return [
    select("web.players", players, wish.computer ?? "", (side) => (wish.computer = side)),
    select("web.level", named, wish.level, (level) => (wish.level = level)),
  ];
}

function settings({ name, timer, opponent }) {
  const wish = (wishes[name] ??= {});
  return [
    timer && checkbox("web.timer", wish.timer, (on) => (wish.timer = on)),
    opponent && opponentSettings(opponent, wish),
    (timer || opponent) && html("span", { class: "detail" }, say("web.then-tap")),
  ];
}

function tile({ key, own, won, board, frame }) {
  const view = new BoardView(board);
  view.draw(frame);
  view.element.setAttribute("aria-hidden", "true");
  const onclick = () => chooseBoard(key, board.game);
  const star = { class: "won", role: "img", "aria-label": say("web.won") };
  return html(
    "button",
    { class: "tile panel", "aria-current": key === store.state.key && "true", onclick },
    view.element,
    html("b", {}, say(own ? "web.own-board" : "web.lesson", board)),
    won && html("span", star, picture("icon-won")),
  );
}

/** A sheet. */
export async function pickerSheet(parent) {
  const course = await explained(get("course"));
  const draw = (shown) => {
    const games = course.games.map(({ name, title, art }) =>
      tab(name, name === shown, () => draw(name), [picture(art), title]),
    );
    const choices = settings(course.games.find(({ name }) => name === shown));
    const tiles = course.boards.filter(({ board }) => board.game === shown).map(tile);
    show(parent, tabs(games, choices), html("div", { class: "tiles" }, tiles));
  };
  if (course) draw(store.board.game);
}
