// Witbots on the page.

import { addHooks } from "../../common/hooks.js";
import { checkbox } from "../../common/widgets.js";
import { say } from "../../common/words.js";

function ofLastRound(row, index) {
  return { ...row, kind: "played", aside: true, heading: !index && say("witbots.view-last-round") };
}

addHooks("witbots", {
  noteArt: { recharging: "icon-timer" },
  /** Until the last player has chosen, Run only hands the screen on, and nothing can be stepped. */
  controls({ run, step, hint }, { game, busy }) {
    const othersToChoose = (row) => row.player !== game.player && row.cards.length < row.size;
    if (!busy && game.rows.some(othersToChoose)) {
      run.words = "witbots.view-ready";
      step.why = say("witbots.view-step-later");
    }
    return { run, step, hint };
  },
  rows: ({ game }) => [
    ...game.rows.filter((row) => row.player === game.player || row.cards.length),
    ...game.played.map(ofLastRound),
  ],
  editorSettings: (settings, offer, changed) =>
    checkbox("witbots.view-events", Boolean(settings.events), (on) => {
      changed((settings.events = on));
    }),
});
