// The plays, as lines of words and cards.

import { h } from "../dom.js";
import { index } from "./cards.js";
import { avatar, icon, pressable } from "./controls.js";

/** The table sends each sentence as pieces: words, and cards. */
const said = (pieces) => pieces.map((piece) => [typeof piece === "string" ? piece : index(piece.card), " "]);

export function stepRow(step, tap, arrivals) {
  const contents = [
    step.player ? avatar(step.player, arrivals) : icon("cards"),
    h(
      "span.said",
      said(step.said),
      step.pays.map((text) => h("small.pays", text)),
    ),
    step.flagged && h("span.badge.amber", "foul"),
    step.basis === "inferred" && h("span.badge.amber", "not seen"),
    tap && icon("pencil"),
  ];
  const look = { key: step.id };
  return tap ? pressable(".row.step", () => tap(step), look, contents) : h(".row.step", look, contents);
}
