// The house rules, as choices in plain words. A draft holds a preset's name and every option as text.

import { h } from "../dom.js";
import { redraw } from "../state.js";
import { list, section, segments, stepperRow, toggle, typedNumber } from "./controls.js";

const ROUNDS_TO_WIN = "3";
const CHARGES = ["ante_chips", "pass_chips", "withheld_king_chips", "illegal_play_chips"];
const SCORING = {
  pot: ["The pot", "The winner takes the pot: a point a chip."],
  values: ["Card values", "The winner scores the cards that the others hold."],
  penalty: ["Lowest wins", "Your leftover cards count against you."],
  wins: ["Rounds won", "A point for each round won."],
};

export const lacksChips = (options) =>
  options.chips === "0" && (options.scoring === "pot" || CHARGES.some((name) => Number(options[name]) > 0));

export const NO_CHIPS = "A pot, an ante or a fine needs chips. Put some in the box, or do without all three.";

export function optionEditor(draft, presets) {
  const { options } = draft;
  const set = (changes) => {
    Object.assign(options, changes);
    if (lacksChips(options) && !("chips" in changes)) options.chips = presets.boxed.chips;
    redraw();
  };
  const pick = (title, name, choices, choose = (value) => set({ [name]: value }), detail = null) =>
    h(".row.tall", h("b", title), segments(title, choices, options[name], choose), detail && h("small", detail));
  const flag = (title, detail, name) =>
    toggle(title, detail, options[name] === "yes", (on) => set({ [name]: on ? "yes" : "no" }));
  const number = (title, detail, name, limits) =>
    stepperRow(title, detail, typedNumber(options[name]), (value) => set({ [name]: String(value) }), limits);

  const awardsPoints = (scoring) => scoring === "pot" || scoring === "values";
  function score(scoring) {
    const usual = Object.values(presets).find((preset) => preset.scoring === scoring);
    const ante = scoring === "pot" && options.chips === "0" ? { ante_chips: usual.ante_chips } : {};
    const blocked = options.blocked === "bonus" && !awardsPoints(scoring) ? "lowest" : options.blocked;
    set({ scoring, blocked, target: usual?.target ?? ROUNDS_TO_WIN, ...ante });
  }
  const blocked = [
    ["lowest", "Best hand wins"],
    awardsPoints(options.scoring) && ["bonus", "It gets a bonus"],
    ["redeal", "Deal again"],
  ];
  const counting = options.scoring === "wins";

  return [
    section(
      "Playing",
      list(
        pick("When do you draw?", "draw", [
          ["start", "Before playing"],
          ["end", "After playing"],
        ]),
        pick("A king is dealt face up", "dealt_king", [
          ["stays", "It stays there"],
          ["stall", "It goes to a corner"],
        ]),
        flag("Piles may move", "A whole pile goes onto another", "move_piles"),
        flag("Cards may go under", "A card that fits is tucked under a slot’s pile", "tuck_under"),
        flag("Must play", "No keeping a card that fits", "must_play"),
        flag("Gentle play", "Soft corrections, and nobody is fined", "gentle"),
      ),
    ),
    section(
      "Scoring",
      list(
        pick(
          "What counts?",
          "scoring",
          Object.entries(SCORING).map(([value, [label]]) => [value, label]),
          score,
          SCORING[options.scoring][1],
        ),
        number(counting ? "Rounds to win" : "Play to", null, "target", { least: 1, by: counting ? 1 : 5 }),
        ["values", "penalty"].includes(options.scoring) &&
          number("A leftover king counts", null, "king_value", { by: 5 }),
        pick("When nobody can play", "blocked", blocked.filter(Boolean)),
        options.blocked === "bonus" && number("The bonus", null, "blocked_bonus"),
      ),
    ),
    section(
      "Chips",
      list(
        number("Chips in the box", "Coins or buttons do too", "chips", { by: 10 }),
        lacksChips(options) && h("p.row.fault", { role: "alert" }, NO_CHIPS),
        number("Ante", "From everyone, at the deal", "ante_chips"),
        number("For passing", null, "pass_chips"),
        number("For keeping a king", "At 0, you may keep one", "withheld_king_chips"),
        number("For a wrong card", null, "illegal_play_chips"),
      ),
    ),
  ];
}
