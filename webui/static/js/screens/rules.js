// The rules in force, in plain words, and changing them between rounds.

import { act, tell } from "../acting.js";
import { h } from "../dom.js";
import * as lines from "../lines.js";
import { button, list, note, page, sheet, unlessFaulty } from "../parts/controls.js";
import { optionEditor } from "../parts/options.js";
import { load } from "../requests.js";
import { app, closeSheet, openSheet } from "../state.js";

function playAgain({ players, dealer, preset }, options) {
  const names = players.map(({ name }) => name);
  const first = names.indexOf(dealer) + 1;
  act("NewGame", { players: [...names.slice(first), ...names.slice(0, first)], rules: preset, options });
}

function change(presets) {
  const { game } = app.view;
  const options = { ...game.options };
  const changesScoring = () => options.scoring !== game.options.scoring;
  // Only what was changed is sent, so that this editor never puts back what another phone has changed.
  const isSent = ([name, value]) => value !== game.options[name] || (name === "target" && changesScoring());
  function save() {
    const changes = Object.entries(options).filter(isSent);
    if (!changes.length) closeSheet();
    else if (game.phase === "over" && changesScoring()) playAgain(game, options);
    else tell(lines.rules(Object.fromEntries(changes)));
  }
  const warning =
    game.phase === "over"
      ? "A new way of scoring starts a new game. This one stays in the history."
      : "A new way of scoring starts everyone from 0 again.";
  openSheet(() =>
    sheet(
      "Change the rules",
      optionEditor({ options }, presets),
      changesScoring() && note(warning),
      button("Play by these rules", unlessFaulty(save), { look: "primary big" }),
    ),
  );
}

export function rulesScreen() {
  const { game, paired } = app.view;
  const rules = load("/ui/rules", JSON.stringify(game.options));
  const inRound = game.phase === "playing" || game.phase === "hands";
  return page(
    "House rules",
    "#",
    rules && [
      list(rules.explained.map(([heading, text]) => h(".row.tall", h("h2.small", heading), h("p", text)))),
      paired &&
        (inRound
          ? note("The rules can change between rounds.")
          : button("Change the rules", () => change(rules.presets))),
    ],
  );
}
