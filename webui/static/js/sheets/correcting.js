// Correcting one step. The referee then works out again everything that followed it.

import { insert, replace } from "../acting.js";
import { h } from "../dom.js";
import * as lines from "../lines.js";
import { button, list, note, people, row, section, sheet } from "../parts/controls.js";
import { felt } from "../parts/table/felt.js";
import { cardButton, picker } from "../parts/picker.js";
import { stepRow } from "../parts/steps.js";
import { load } from "../requests.js";
import { openSheet, shown } from "../state.js";

export const pickCard = (title, pick, marks) => openSheet(() => sheet(title, picker(pick, marks)));

export const pickPile = (title, pick, marked) =>
  openSheet(() => sheet(title, felt(shown().game, { tap: pick, marked })));

/** The line that puts `card` in the place of `misread`, in a play or a deal. */
export function reread(step, misread, card) {
  if (step.kind === "Play") return lines.play({ ...step, card, drawn: step.drawn && card.startsWith("K") });
  const piles = Object.entries(step.piles).map(([pile, dealt]) => [pile, dealt === misread ? card : dealt]);
  return lines.deal(Object.fromEntries(piles), step.dealer);
}

const withdraw = (step) => button("It never happened", () => replace(step.id), { symbol: "bin" });

/** The referee's own corrections of the turn come just before a play, and what was missed goes before those. */
function placeBefore(step) {
  const newestFirst = load("/ui/steps");
  let at = newestFirst?.findIndex(({ id }) => id === step.id) ?? -1;
  if (at < 0) return newestFirst && step;
  while (newestFirst[at + 1]?.kind === "SetTurn") at += 1;
  return newestFirst[at];
}

function missedRows({ id, turn_before: { player, may_draw: mayDraw, draw } }) {
  const pickPlay = (pile) => pickCard("Which card was it?", (card) => insert(id, lines.play({ card, pile })));
  return list(
    mayDraw && row("plus", `${player} drew a card`, null, () => insert(id, "draw")),
    !mayDraw && draw === "start" && row("plus", "The next player drew a card", null, () => insert(id, "draw")),
    row("arrow", `${player} ended the turn`, mayDraw && "Without a draw", () => insert(id, "end")),
    row("cards", `${player} played a card`, null, () => pickPile("Where did it go?", pickPlay)),
  );
}

function missedButton(step) {
  const missedSheet = () => {
    const place = placeBefore(step);
    return sheet("What was missed?", place && missedRows(place));
  };
  return step.turn_before && button("Something was missed before it", () => openSheet(missedSheet), { symbol: "plus" });
}

/** If a card was really the next player's, the usual cause is that the draw before it went unrecorded. */
function giveTo(step, by) {
  const outOfTurn = () => replace(step.id, lines.play({ ...step, by }));
  const { player, may_draw: mayDraw, draw } = step.turn_before;
  const next = step.players[(step.players.indexOf(player) + 1) % step.players.length];
  if (by !== next || step.drawn || step.by || (draw === "start" && mayDraw)) return outOfTurn();
  openSheet(() =>
    sheet(
      "Whose turn was it?",
      list(
        row("arrow", `${by}'s turn had begun`, "The missed draw is put in", () => insert(step.id, "draw")),
        row("flag", `It was still ${player}'s turn`, `${by} played out of turn`, outOfTurn),
      ),
    ),
  );
}

function playSheet(step, correctOther) {
  const change = (changes) => replace(step.id, lines.play({ ...step, ...changes }));
  const whose = () =>
    sheet(
      "Whose card was it?",
      people((by) => giveTo(step, by), step.players),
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
    missedButton(step),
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
      people((dealer) => replace(step.id, lines.deal(step.piles, dealer)), step.players),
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
    missedButton(step),
    withdraw(step),
    note("All that came after it is worked out again."),
  );
}

/** `correctOther`, if given, is offered for when the fault lies with the card that this step was judged against. */
export function correctStep(step, correctOther) {
  const draw = { Play: playSheet, Deal: dealSheet }[step.kind] ?? otherSheet;
  openSheet(() => draw(step, correctOther));
}
