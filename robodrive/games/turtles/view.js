// Robot Turtles on the page: Bug, the frog line, and turtles that take turns.

import { picture } from "../../common/dom.js";
import { addHooks } from "../../common/hooks.js";
import { button, select, tab, tabs } from "../../common/widgets.js";
import { say } from "../../common/words.js";

const FROG = { art: "card-frog", title: say("turtles.view-frog"), last: true };
const ROW_KINDS = {
  frog: { owner: FROG, gapName: "turtles.view-frog-gap" },
  held: { owner: { title: say("turtles.view-held") }, aside: true },
  played: { owner: { title: say("turtles.view-played") }, aside: true, loose: [] },
};

/** Where a turn is one card, those that were played stay in sight. */
function rows({ game, frame }) {
  const lines = game.rows.some((row) => row.size === 1) ? frame.lines : [];
  const played = lines.map(({ label, cards }) => ({ player: label ?? game.players[0], cards }));
  const all = [...game.rows, ...played.map((row) => ({ ...row, kind: "played" }))];
  return all.map((row) => ({ ...row, ...ROW_KINDS[row.kind] }));
}

/** A pupil's one-card turns are shown whole, so that the class sees what is coming. */
function runningLines({ frame, program }) {
  const lone = program?.length === 1 && frame.lines.length === 1;
  const begun = lone && frame.lines[0].cards.every((card, n) => card === program[0].cards[n]);
  return begun ? program : frame.lines;
}

function turtleTabs(game, board, act) {
  const turtleTab = (name) => {
    const [{ art, title }, won] = [board.cast[name], game.winners.includes(name)];
    const face = [picture(won ? "jewel" : art), title];
    return tab(name, name === game.player, () => act("choose", { name }), face, { disabled: won });
  };
  return game.players.length > 1 && !game.ended && tabs(game.players.map(turtleTab));
}

function editorSettings(settings, offer, changed) {
  const modes = offer.modes.map((mode) => [mode, say(`turtles.view-mode-${mode}`)]);
  const mixed = typeof settings.mode === "object";
  if (mixed) modes.unshift(["", say("turtles.view-by-turtle")]);
  const setMode = (mode) => mode && changed((settings.mode = mode));
  const unlock = () => changed(delete settings.deck);
  return [
    select("turtles.view-mode", modes, mixed ? "" : (settings.mode ?? "program"), setMode),
    "deck" in settings && button("turtles.view-whole-deck", "icon-lock", unlock),
  ];
}

addHooks("turtles", {
  lineOwner: (label) => (/(^| )frog$/.test(label) ? FROG : null),
  noteArt: { locked: "icon-lock" },
  keys: { x: "laser", f: "frog", b: "bug" },
  controls({ hint, ...others }, { game }, isFree) {
    const bug = { words: "turtles.view-bug", art: "card-bug", enabled: isFree && game.can_bug };
    return { ...others, bug, hint };
  },
  rows,
  aboveRows: turtleTabs,
  runningLines,
  editorSettings,
});
