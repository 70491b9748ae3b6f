// Witbots on the page.

import { addHooks } from "../../common/hooks.js";
import { checkbox } from "../../common/widgets.js";

addHooks("witbots", {
  noteArt: { recharging: "icon-timer" },
  /** Until the last player has chosen, Run only hands the screen on, and nothing can be stepped. */
  controls({ run, step, hint }, { game, busy }, isFree) {
    if (game.rows.some((row) => row.player !== game.player && row.cards.length < row.size)) {
      if (isFree) run.words = "witbots.view-ready";
      step.enabled &&= busy;
    }
    return { run, step, hint };
  },
  editorSettings: (settings, offer, changed) =>
    checkbox("witbots.view-events", Boolean(settings.events), (on) => {
      changed((settings.events = on));
    }),
});
