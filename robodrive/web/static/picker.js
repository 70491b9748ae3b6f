// The course: every board as a small picture, game by game. A tap sets it, for whoever is chosen.

import { BoardView } from "../common/board.js";
import { html, picture, show } from "../common/dom.js";
import { button, checkbox, detail, select, tab, tabs } from "../common/widgets.js";
import { capitalised, nameOf, say } from "../common/words.js";
import { get } from "./api.js";
import { closeSheet, sheet } from "./sheet.js";
import { change, explained, store } from "./store.js";

/** The clock and the computer, as the server wants them. */
const rivalsFrom = ({ timer, computer, level } = {}) => ({
  ...(timer && { timer }),
  ...(computer && { computer, level }),
});

/** For the class, or `alone` for the mat on the screen. By default, against the last rivals. */
export async function chooseBoard(key, { game = store.board.game, alone, wish } = {}) {
  const rivals = rivalsFrom(wish ?? store.state.rivals[game]);
  const where = { ...(store.matIndex && { mat: store.matIndex }), ...(alone && { alone }) };
  const open = sheet.id;
  if ((await change("choose", { key, ...rivals, ...where })) && sheet.id === open) closeSheet();
}

/** A sheet. */
export async function pickerSheet(parent) {
  const course = await explained(get("course"));
  if (course) new Picker(parent, course).draw();
}

class Picker {
  constructor(parent, course) {
    Object.assign(this, { parent, course, game: store.board.game });
    this.wishes = structuredClone(store.state.rivals);
    /** Empty for the class, or else with a `mat` or a `pupil`. */
    this.target = {};
    /** The boards tapped so far, while a run of several is being picked. */
    this.run = null;
  }

  /** What is set for the target itself, and what holds for it in the end. */
  get assignments() {
    const { mats, pupils, class: ofClass } = store.state.assignments;
    const { mat, pupil } = this.target;
    const isClass = mat === undefined && pupil === undefined;
    const own = isClass ? ofClass : (mats[mat] ?? (Object.hasOwn(pupils, pupil) && pupils[pupil]));
    const boards = own?.boards?.length ? own.boards : ofClass.boards;
    return { isClass, own, boards, hints: own?.hints ?? ofClass.hints ?? true };
  }

  async assign(details) {
    const done = await change("assign", { ...this.target, ...details });
    if (done && details.boards) this.run = null;
    this.draw();
    return done;
  }

  async pick(key) {
    const { isClass, boards } = this.assignments;
    const wish = this.wishes[this.game] ?? {};
    if (this.run) {
      this.run = this.run.includes(key) ? this.run.filter((k) => k !== key) : [...this.run, key];
      this.draw();
    } else if (!isClass) {
      const rivals = "mat" in this.target ? rivalsFrom(wish) : null;
      this.assign({ boards: [key], rivals });
    } else if (String(boards) === key && this.isOnTheMat(key, wish)) {
      closeSheet(); // Choosing it again would clear the game.
    } else {
      chooseBoard(key, { wish });
    }
  }

  isOnTheMat(key, wish) {
    const [wanted, playing] = [wish, store.mat.rivals].map((r) => JSON.stringify(rivalsFrom(r)));
    return key === store.mat.key && wanted === playing;
  }

  draw() {
    const { course, game: shown } = this;
    const games = course.games.map(({ name, title, art }) =>
      tab(name, name === shown, () => this.draw((this.game = name)), [picture(art), title]),
    );
    const tiles = course.boards.filter(({ board }) => board.game === shown);
    show(
      this.parent,
      tabs(games, this.rivalSettings(course.games.find(({ name }) => name === shown))),
      this.assigning(),
      course.unreadable.map((problem) => html("p", { class: "unwell panel" }, problem)),
      html("div", { class: "tiles" }, tiles.map(this.tile, this)),
    );
  }

  rivalSettings({ name, timer, opponent }) {
    const wish = (this.wishes[name] ??= {});
    return [
      timer && checkbox("web.timer", wish.timer, (on) => (wish.timer = on)),
      opponent && opponentSettings(opponent, wish),
      (timer || opponent) && html("span", { class: "detail" }, say("web.then-tap")),
    ];
  }

  assigning() {
    const { mats, names, assignments } = store.state;
    const { isClass, own, hints } = this.assignments;
    const matName = (mat) => say("web.for-mat", { number: Number(mat) + 1 });
    const targets = [
      [{}, say("web.for-class")],
      ...mats.map((_, mat) => [{ mat }, matName(mat)]),
      ...names.map((pupil) => [{ pupil }, pupil]),
    ].map(([target, words]) => [JSON.stringify(target), words]);
    const isOwn = (each) => Boolean(each) && (each.boards.length > 0 || each.hints !== null);
    const apart = [
      ...Object.keys(assignments.mats)
        .filter((mat) => isOwn(assignments.mats[mat]))
        .map(matName),
      ...Object.keys(assignments.pupils),
    ];
    const setTarget = (value) => this.draw((this.target = JSON.parse(value)));
    const setRun = async () => (await this.assign({ boards: this.run })) && isClass && closeSheet();
    const count = this.run?.length;
    const why = !count && say("web.pick-in-order");
    return html(
      "div",
      { class: "tabs assigning" },
      select("web.set-for", targets, JSON.stringify(this.target), setTarget),
      checkbox("web.hints-on", hints, (on) => this.assign({ hints: on })),
      checkbox("web.several", Boolean(this.run), (on) => this.draw((this.run = on ? [] : null))),
      this.run &&
        button("set", "icon-done", setRun, {
          kind: "go",
          why,
          label: say("web.set-these", { count }),
        }),
      this.run && why && detail(why),
      !isClass &&
        isOwn(own) &&
        button("web.same-as-class", null, () => this.assign({ boards: [] })),
      apart.length > 0 && detail(say("web.own-pace", { names: apart.join(", ") })),
    );
  }

  tile({ key, own, won, board, frame }) {
    const view = new BoardView(board);
    view.draw(frame);
    view.element.setAttribute("aria-hidden", "true");
    const chosen = this.run ?? this.assignments.boards;
    const place = chosen.indexOf(key) + 1;
    const star = { class: "won", role: "img", "aria-label": say("web.won") };
    const about = { "aria-current": place > 0 && "true", "data-key": key };
    return html(
      "button",
      { class: "tile panel", ...about, onclick: () => this.pick(key) },
      view.element,
      html("b", {}, say(own ? "web.own-board" : "web.lesson", board)),
      won && html("span", star, picture("icon-won")),
      place > 0 && (this.run || chosen.length > 1) && html("b", { class: "place" }, place),
    );
  }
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
