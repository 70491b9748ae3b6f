// The board editor. It starts from the board in play, and keeps its drawing through a reload.

import { BoardView, moveTo, squareName } from "../common/board.js";
import { html, picture, show, svg } from "../common/dom.js";
import { hooksOf } from "../common/hooks.js";
import {
  button,
  detail,
  field,
  headline,
  notice,
  pressable,
  stepper,
  tab,
  tabs,
} from "../common/widgets.js";
import { say } from "../common/words.js";
import { download, get, memory, post, reasonFor } from "./api.js";
import { Drawing, HOLE } from "./drawing.js";
import { chooseBoard } from "./picker.js";
import { explained } from "./store.js";

const SETTLE_MS = 400;
const SQUARE = { class: "paintable", x: -50, y: -50, width: 100, height: 100 };

/** A sheet. */
export async function editorSheet(parent) {
  const offer = await explained(get("drawing"));
  if (offer) new Editor(parent, offer).changed();
}

class Editor {
  constructor(parent, offer) {
    this.offer = offer;
    this.memoryKey = `drawing ${JSON.stringify(offer.drawing)}`;
    this.drawing = new Drawing(memory.read(this.memoryKey) ?? offer.drawing, offer.brushes);
    this.brush = offer.brushes.find((brush) => brush.art);
    this.edits = 0;
    this.canvas = html("div", { class: "canvas" });
    this.tools = html("div", { class: "tools column" });
    this.verdict = html("div", { id: "verdict", role: "status" });
    const { data } = this.drawing;
    const text = (id, key, maxlength) => {
      const oninput = (event) => this.remember((data[key] = event.target.value));
      return field(say(id), html("input", { value: data[key], maxlength, oninput }));
    };
    const play = () => this.keep(({ key }) => chooseBoard(key, data.game));
    const save = () => this.keep(({ file, text }) => download(file, text));
    const actions = tabs(
      button("web.play-it", "icon-run", play, { kind: "go" }),
      button("web.save-board", "icon-save", save),
      button("web.wipe", "icon-clear", () => this.changed(this.drawing.wipe())),
      button("web.undo-all", "icon-undo", () => {
        memory.write(this.memoryKey, null);
        editorSheet(parent);
      }),
    );
    const texts = [text("web.title", "title", 60), text("web.advice", "hint", 300)];
    const side = html("div", { class: "side column" }, this.verdict, this.tools, texts, actions);
    show(parent, html("div", { class: "editor split" }, this.canvas, side));
  }

  async keep(then) {
    const kept = await explained(post("keep", this.drawing.data));
    if (kept) then(kept);
  }

  remember() {
    memory.write(this.memoryKey, this.drawing.data);
  }

  changed() {
    this.remember();
    this.drawBoard();
    this.drawTools();
    this.drawVerdict({ solvable: null, text: say("web.checking") });
    const edit = ++this.edits;
    setTimeout(() => edit === this.edits && this.judge(edit), SETTLE_MS);
  }

  async judge(edit) {
    const refused = (error) => ({ solvable: false, text: reasonFor(error, "web.no-contact") });
    const verdict = await post("verdict", this.drawing.data).catch(refused);
    if (edit === this.edits) this.drawVerdict(verdict);
  }

  drawVerdict({ solvable, text, warnings = [] }) {
    let [kind, art] = solvable ? ["won", "icon-won"] : ["trouble", "card-bug"];
    if (solvable === null) [kind, art] = ["", "icon-timer"];
    show(this.verdict, notice(kind, art, headline(text), warnings.map(detail)));
  }

  drawBoard() {
    const view = new BoardView(this.drawing.board);
    view.draw(this.drawing.frame);
    const squares = this.drawing.squares.map(({ at }) => {
      const paint = () => this.changed(this.drawing.paint(this.brush, at));
      const press = pressable("web.square", squareName(at), paint);
      return svg("rect", { ...SQUARE, transform: moveTo(at), ...press });
    });
    show(view.layers.overlay, squares);
    show(this.canvas, view.element);
  }

  drawTools() {
    const { width, height, data } = this.drawing;
    const brushes = this.offer.brushes.map((brush) => {
      const onclick = () => this.drawTools((this.brush = brush));
      const swatch = html("span", { class: `swatch ${brush.cell === HOLE ? "hole" : ""}` });
      const face = [brush.art ? picture(brush.art) : swatch, brush.title];
      return tab(brush.cell ?? brush.place, brush === this.brush, onclick, face, {
        class: "brush",
      });
    });
    const size = (side, value, resize) => {
      const [fewer, more] = [say(`web.fewer-${side}`), say(`web.more-${side}`)];
      const range = { fewer, more, least: 1, most: this.offer.most };
      return stepper(side, say(`web.size-${side}`), range, value, (n) => this.changed(resize(n)));
    };
    show(
      this.tools,
      html("div", { class: "brushes", role: "group", "aria-label": say("web.brushes") }, brushes),
      this.brush.faces && detail(say("web.tap-to-turn")),
      tabs(
        size("columns", width, (columns) => this.drawing.resize(columns, height)),
        size("rows", height, (rows) => this.drawing.resize(width, rows)),
        hooksOf(data).editorSettings(data.settings, this.offer, () => this.changed()),
      ),
    );
  }
}
