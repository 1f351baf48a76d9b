// Putting one step right. The table works out all that followed it again.

import { h } from "../dom.js";
import * as lines from "../lines.js";
import { button, list, note, people, section, sheet } from "../parts/controls.js";
import { felt } from "../parts/felt.js";
import { cardButton, picker } from "../parts/picker.js";
import { stepRow } from "../parts/steps.js";
import { replace } from "../requests.js";
import { app, openSheet } from "../state.js";

export const pickCard = (title, pick, marks) => openSheet(() => sheet(title, picker(pick, marks)));

export const pickPile = (title, pick, marked) =>
  openSheet(() => sheet(title, felt(app.view.game, { tap: pick, marked })));

/** The line that puts `card` in the place of `misread`, in a play or a deal. */
export function reread(step, misread, card) {
  if (step.kind === "Play") return lines.play({ ...step, card, drawn: step.drawn && card.startsWith("K") });
  const piles = Object.entries(step.piles).map(([pile, dealt]) => [pile, dealt === misread ? card : dealt]);
  return lines.deal(Object.fromEntries(piles), step.dealer);
}

const withdraw = (step) => button("It never happened", () => replace(step.id), { symbol: "bin" });

function playSheet(step, correctOther) {
  const change = (changes) => replace(step.id, lines.play({ ...step, ...changes }));
  const whose = () =>
    sheet(
      "Whose card was it?",
      people((by) => change({ by })),
    );
  return sheet(
    "Which card was it?",
    list(stepRow(step)),
    picker((card) => replace(step.id, reread(step, step.card, card)), { chosen: [step.card] }),
    correctOther && button("The card under it is misread", correctOther),
    h(
      ".pair",
      button("Another pile", () => pickPile("Where did it go?", (pile) => change({ pile }), [step.pile])),
      button("Another player", () => openSheet(whose)),
    ),
    withdraw(step),
  );
}

function dealSheet(step) {
  const fix = (pile) => () =>
    pickCard(
      "Which card was dealt?",
      (card) => replace(step.id, lines.deal({ ...step.piles, [pile]: card }, step.dealer)),
      { chosen: [step.piles[pile]] },
    );
  return sheet(
    "Tap the wrong card",
    h(
      ".tray",
      Object.entries(step.piles).map(([pile, card]) => cardButton(card, fix(pile), "Correct the")),
    ),
    section(
      "Or someone else dealt",
      people((dealer) => replace(step.id, lines.deal(step.piles, dealer))),
    ),
    withdraw(step),
  );
}

function otherSheet(step, correctOther) {
  const elsewhere = () =>
    pickPile("Where did it go?", (pile) => replace(step.id, lines.move(step.source, pile)), [step.pile]);
  return sheet(
    "Put this right",
    list(stepRow(step)),
    correctOther && button("The pile's bottom card is misread", correctOther),
    step.kind === "Move" && button("It went to another pile", elsewhere),
    withdraw(step),
    note("All that came after it is worked out again."),
  );
}

/** `correctOther`, if given, is offered for when the fault lies with the card that this step was judged against. */
export function correctStep(step, correctOther) {
  const draw = { Play: playSheet, Deal: dealSheet }[step.kind] ?? otherSheet;
  openSheet(() => draw(step, correctOther));
}
