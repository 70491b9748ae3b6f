// MARI on Mars on the page. The cycle's one new tile can be moved from gap to gap.

import { picture } from "../../common/dom.js";
import { addHooks } from "../../common/hooks.js";
import { stepper } from "../../common/widgets.js";
import { nameOf, say } from "../../common/words.js";

function tileCount(tile, settings, changed) {
  const hand = settings.tiles.split(" ").filter(Boolean);
  const others = hand.filter((each) => each !== tile);
  const set = (n) => changed((settings.tiles = [...others, ...Array(n).fill(tile)].join(" ")));
  const named = { tile: nameOf("card", tile) };
  const [fewer, more] = [say("mari.view-fewer", named), say("mari.view-more", named)];
  const range = { fewer, more, least: 0, most: 9 };
  return stepper(tile, picture(`card-${tile}`), range, hand.length - others.length, set);
}

addHooks("mari", {
  badge: (piece) => piece.replace(/\D/g, ""),
  cardFace: (card, { battery }) =>
    card === "battery" && battery === "partner" ? "battery-partner" : card,
  gaps: "one",
  floatingSlot: (row) => row.loose[0],
  editorSettings: (settings, offer, changed) =>
    offer.tiles.map((tile) => tileCount(tile, settings, changed)),
});
