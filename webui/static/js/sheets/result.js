// A round that the referee did not follow. It asks who went out and what the others held, and the table does the sums.

import { tell } from "../acting.js";
import { h } from "../dom.js";
import * as lines from "../lines.js";
import { button, list, people, sheet, stepperRow, unlessFaulty } from "../parts/controls.js";
import { SLOTS } from "../parts/table/felt.js";
import { picker, tray } from "../parts/picker.js";
import { cardsPhotoButton } from "../photos.js";
import { openSheet, redraw, say, shown } from "../state.js";
import { dealtIn } from "./players.js";
import { enterPoints, toggleIn } from "./rounds.js";

const MOST_IN_A_HAND = 40;

const isDealt = () => shown().game.phase === "playing";
const playing = () => (isDealt() ? dealtIn() : shown().game.players.map(({ name }) => name));

/** `counts` are [name, number of cards] pairs. With no `winner`, nobody could play. */
function ending(winner, counts) {
  const deal = isDealt() ? [] : [lines.deal(Object.fromEntries(SLOTS.map((slot) => [slot, null])))];
  return [...deal, ...counts.map(([name, count]) => lines.hand(name, count)), winner ? lines.out(winner) : "blocked"];
}

function askCounts(winner, losers) {
  const { options, pot, players } = shown().game;
  const held = (name) => (isDealt() ? players.find((player) => player.name === name).hand : 1);
  const counts = new Map(losers.map((name) => [name, held(name)]));
  const ledger = isDealt() ? pot : players.length * Number(options.ante_chips);
  const hasPot = options.scoring === "pot" && Boolean(winner);
  let inPot = ledger;
  const stepper = ([name, count]) =>
    stepperRow(name, null, count, (value) => counts.set(name, value) && redraw(), { least: 1, most: MOST_IN_A_HAND });
  function changePot(value) {
    inPot = value;
    redraw();
  }
  function save() {
    const total = [...counts.values()].reduce((sum, count) => sum + count, inPot);
    tell(...ending(winner, [...counts]), ...(inPot === ledger ? [] : [lines.pot(total)]));
  }
  openSheet(() =>
    sheet(
      "How many cards are left?",
      list([...counts].map(stepper)),
      hasPot && list(stepperRow("Chips in the pot", "Before paying for these cards", inPot, changePot)),
      button("Work out the score", unlessFaulty(save), { look: "primary" }),
    ),
  );
}

function askCards(winner, losers, hands = []) {
  const name = losers[hands.length];
  const hand = [];
  const isLast = hands.length === losers.length - 1;
  const taken = [...(isDealt() ? Object.values(shown().game.piles).flat() : []), ...hands.flat()];
  function next() {
    if (!hand.length) return say(`Pick ${name}'s cards first.`);
    const all = [...hands, hand];
    if (!isLast) return askCards(winner, losers, all);
    const counts = losers.map((loser, at) => [loser, all[at].length]);
    tell(...ending(winner, counts), ...losers.map((loser, at) => lines.show(loser, all[at])));
  }
  const toggle = (card) => toggleIn(hand, card);
  openSheet(() =>
    sheet(
      `${name}'s cards`,
      tray(hand, Math.max(1, hand.length), toggle),
      h(
        ".pair",
        cardsPhotoButton(taken, (cards) => hand.splice(0, hand.length, ...cards)),
        button(isLast ? "Work out the score" : "Next player", next, { look: "primary" }),
      ),
      picker(toggle, { chosen: hand, taken }),
    ),
  );
}

function askHands(winner) {
  const { scoring, blocked } = shown().game.options;
  const losers = playing().filter((name) => name !== winner);
  if (winner && scoring === "wins") tell(lines.score("result", [[winner, 1]]));
  else if (!winner && blocked === "redeal") tell(...ending(null, []));
  else if (scoring === "values" || scoring === "penalty") askCards(winner, losers);
  else askCounts(winner, losers);
}

export const enterResult = () =>
  openSheet(() =>
    sheet(
      "Who went out?",
      people(askHands, playing()),
      button("Nobody could play", () => askHands(null)),
      shown().game.options.scoring !== "wins" && button("Just type the points", enterPoints, { look: "quiet" }),
    ),
  );
