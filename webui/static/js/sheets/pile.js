// What a tap on a pile offers: a play, a move, or a correction.

import { replace, tell } from "../acting.js";
import { h } from "../dom.js";
import * as lines from "../lines.js";
import { cardName, index } from "../parts/cards.js";
import { button, people, pressable, section, sheet } from "../parts/controls.js";
import { pileName } from "../parts/table/felt.js";
import { cardButton, picker } from "../parts/picker.js";
import { load } from "../requests.js";
import { openSheet, shown } from "../state.js";
import { pickCard, pickPile, reread } from "./correcting.js";

const MOST_SHOWN_LARGE = 4;

const onTable = () => Object.values(shown().game.piles).flat();
const piles = () => shown().game.piles;

function playCard(card, pile) {
  const { drawer, turn } = shown().game;
  const lay = (player) => tell(lines.play({ card, pile, drawn: player !== turn }));
  if (!card.startsWith("K") || !drawer || drawer === turn) return lay(turn);
  openSheet(() => sheet("Whose king is it?", h("p", `${drawer} may have just drawn it.`), people(lay, [drawer, turn])));
}

/** Corrects the step that laid the card, so that later verdicts follow. Failing that, corrects just the pile. */
export function correctCard(pile, position) {
  const cards = piles()[pile];
  const misread = cards[position];
  const others = cards.filter((_, at) => at !== position);
  const laid = (step) =>
    step.round === shown().game.round && [step.card, ...Object.values(step.piles ?? {})].includes(misread);
  openSheet(() => {
    const steps = load("/ui/steps");
    const candidates = misread && steps ? steps.filter(laid) : [];
    const step = candidates.find(({ flagged }) => !flagged) ?? candidates[0];
    const pick = (card) =>
      step
        ? replace(step.id, reread(step, misread, card))
        : tell(
            lines.pile(
              pile,
              cards.map((old, at) => (at === position ? card : old)),
            ),
          );
    return sheet(
      "Which card is it really?",
      steps && picker(pick, { chosen: [misread] }),
      button("It is not in this pile", () => tell(lines.pile(pile, others)), { symbol: "bin" }),
    );
  });
}

function plays(pile) {
  const fits = shown().game.fits[pile];
  const play = (card) => playCard(card, pile);
  if (fits.length > MOST_SHOWN_LARGE) return picker(play, { taken: onTable() });
  return [
    h(".tray.large", fits.length ? fits.map((card) => cardButton(card, play, "Play the")) : "Nothing fits here now"),
    button("Another card", () => pickCard("Which card was played?", play, { taken: onTable() })),
  ];
}

function moves(pile) {
  const move = (target) => tell(lines.move(pile, target));
  const label = (target) =>
    piles()[target].length ? ["Move onto", index(piles()[target].at(-1))] : `Move to ${target}`;
  return h(
    ".pair.filled",
    shown().game.moves[pile].map((target) => button(label(target), () => move(target))),
    button("Move the pile…", () => pickPile("Where did it go?", move, [pile])),
  );
}

function contents(pile) {
  const cards = piles()[pile];
  const add = () =>
    pickCard("Which card lies on top?", (card) =>
      tell(lines.pile(pile, [...cards.filter((old) => old !== card), card])),
    );
  const held = (card, position) =>
    pressable(
      ".held",
      () => correctCard(pile, position),
      { "aria-label": `Correct the ${cardName(card)}` },
      index(card),
    );
  return section(
    cards.length ? "Wrong? Tap a card to fix it" : "Not really empty?",
    h(".wrap", cards.map(held), button("One is missing", add, { look: "quiet", symbol: "plus" })),
  );
}

export const pileSheet = (pile) =>
  openSheet(() => {
    const { turn, must_draw: mustDraw } = shown().game;
    return sheet(
      turn ? `${turn} plays on ${pileName(pile)}` : `The ${pileName(pile)} pile`,
      mustDraw && button(`${turn} draws first`, () => tell("draw"), { look: "primary" }),
      turn && [plays(pile), piles()[pile].length > 0 && moves(pile)],
      contents(pile),
    );
  });
