// Robot Turtles on the page: Bug, the frog line, and turtles that take turns.

import { picture } from "../../common/dom.js";
import { addHooks } from "../../common/hooks.js";
import { button, select, tab, tabs } from "../../common/widgets.js";
import { say } from "../../common/words.js";

const FROG = { art: "card-frog", title: say("turtles.view-frog"), last: true };
const ROW_KINDS = {
  frog: { owner: FROG, gapName: "turtles.view-frog-gap" },
  held: { owner: { title: say("turtles.view-held") }, aside: true },
};

function rows({ game, board }) {
  const soFar = (row) => {
    const art = game.players.length > 1 && board.cast[row.player].art;
    const owner = { art, title: say("turtles.view-played") };
    return { ...row, kind: "played", owner, aside: true };
  };
  const laid = game.rows.map((row) => ({ ...row, ...ROW_KINDS[row.kind] }));
  return [...laid, ...game.played.map(soFar)];
}

/** A pupil's one-card turns are shown whole, so that the class sees what is coming. */
function runningLines({ frame, program }) {
  const lone = program?.length === 1 && frame.lines.length === 1;
  const begun = lone && frame.lines[0].cards.every((card, n) => card === program[0].cards[n]);
  return begun ? program : frame.lines;
}

function turtleTabs(game, board, act, tap) {
  const turtleTab = (name) => {
    const [{ art, title }, won] = [board.cast[name], game.winners.includes(name)];
    const face = [picture(won ? "jewel" : art), title];
    return tab(name, name === game.player, () => act("choose", { name }), face, {
      class: tap?.player === name ? "tab hinted" : "tab",
      why: won && say("turtles.view-has-jewel", { name: title }),
    });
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
  controls({ hint, ...others }, { game, paused }, notFree) {
    const why = (!paused && notFree) || game.why_not.bug;
    const bug = { words: "turtles.view-bug", art: "card-bug", why };
    return { ...others, bug, hint };
  },
  caller: ({ lines, lit, via }) => (lit && via?.length ? [lines.length - 1, via[0]] : null),
  rows,
  aboveRows: turtleTabs,
  runningLines,
  editorSettings,
});
