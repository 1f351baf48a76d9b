// The players: whose turn, cards in hand, chips, and the race to the target.

import { h } from "../../dom.js";
import { avatar, chips, colourOf, icon, list, plural, pressable } from "../controls.js";

function player({ name, score, hand, purse }, game, tap, isGone = false) {
  const inRound = game.phase === "playing" || game.phase === "hands";
  const look = {
    key: name,
    class: [colourOf(name), name === game.turn && "turn"],
    "aria-current": name === game.turn,
  };
  const holdings = [
    inRound && h("span.amount", { role: "img", "aria-label": `${plural(hand, "card")} in hand` }, icon("cards"), hand),
    game.pot != null && chips(purse),
  ];
  const contents = [
    avatar(name),
    h(
      "span.words",
      h(
        "span.who",
        h("b", h("bdi", name)),
        name === game.turn && h("span.pointer", { role: "img", "aria-label": "to play" }, icon("play")),
        h("span.holdings", isGone ? h("span.badge", "left") : holdings),
      ),
      h("span.race", { "--part": Math.min(1, score / game.target) }),
    ),
    h("span.score", h("span.unseen", "score "), score),
  ];
  return tap ? pressable(".row.player", () => tap(name), look, contents) : h(".row.player", look, contents);
}

export const scoreboard = (game, tap) =>
  h(
    "section.scoreboard",
    { "aria-label": "The score" },
    list(
      game.players.map((each) => player(each, game, tap)),
      game.gone.map((each) => player(each, game, tap, true)),
      h(".caption", h("span", game.rules_name), h("span", game.goal)),
    ),
  );
