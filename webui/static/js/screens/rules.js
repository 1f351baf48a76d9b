// The rules in force, in plain words, and changing them between rounds.

import { h } from "../dom.js";
import * as lines from "../lines.js";
import { button, list, note, page, sheet } from "../parts/controls.js";
import { optionEditor } from "../parts/options.js";
import { load, tell } from "../requests.js";
import { app, openSheet } from "../state.js";

function change(presets) {
  const { options } = app.view.game;
  const draft = { options: { ...options } };
  openSheet(() =>
    sheet(
      "Change the rules",
      optionEditor(draft, presets),
      draft.options.scoring !== options.scoring && note("A new way of scoring starts everyone from 0 again."),
      button("Play by these rules", () => tell(lines.rules(draft.options)), { look: "primary big" }),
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
