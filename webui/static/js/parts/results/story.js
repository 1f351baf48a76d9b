// A finished round's story.

import { h } from "../../dom.js";
import { index } from "../cards.js";
import { avatar, list, section } from "../controls.js";

const TITLES = {
  run: "A long run",
  turning_point: "The turning point",
  held: "A card that fitted",
  unmoved: "A pile that could move",
};

function moment({ kind, player, text, cards }, arrivals) {
  const run = kind === "run" && h("span.wrap", cards.map(index));
  return h(".row.moment", avatar(player, arrivals), h("span.words", h("small", TITLES[kind]), text, run));
}

export const story = (moments, arrivals) =>
  moments.length > 0 && section("The round's story", list(moments.map((each) => moment(each, arrivals))));
