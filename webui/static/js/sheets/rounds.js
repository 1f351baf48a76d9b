// The start and the end of a round, told by hand: the deal, leftover hands, a bare result.

import { amend, tell } from "../acting.js";
import { h } from "../dom.js";
import * as lines from "../lines.js";
import { button, confirm, list, note, people, plural, sheet, stepperRow, unlessFaulty } from "../parts/controls.js";
import { PILES, SLOTS } from "../parts/table/felt.js";
import { picker, tray } from "../parts/picker.js";
import { cardsPhotoButton } from "../photos.js";
import { closeSheet, openSheet, redraw, say, shown } from "../state.js";
import { dealtIn } from "./players.js";

const STALLS = PILES.filter((pile) => !SLOTS.includes(pile));

export function toggleIn(cards, card) {
  if (cards.includes(card)) cards.splice(cards.indexOf(card), 1);
  else cards.push(card);
  redraw();
}

export function enterDeal() {
  const cards = [];
  const goesToStall = (card) => card.startsWith("K") && shown().game.options.dealt_king === "stall";
  const inSlots = () => cards.filter((card) => !goesToStall(card));
  const placed = (piles, dealt) => dealt.map((card, at) => [piles[at], card]);
  async function pick(card) {
    if (inSlots().length === SLOTS.length) return;
    toggleIn(cards, card);
    if (inSlots().length < SLOTS.length) return;
    const piles = Object.fromEntries([...placed(SLOTS, inSlots()), ...placed(STALLS, cards.filter(goesToStall))]);
    if (!(await tell(lines.deal(piles)))) toggleIn(cards, card);
  }
  openSheet(() =>
    sheet(
      "The four cards dealt",
      tray(inSlots(), SLOTS.length, (card) => toggleIn(cards, card), SLOTS),
      cards.some(goesToStall) && note("The king goes to a corner. Pick the card dealt in its place."),
      picker(pick, { chosen: cards }),
    ),
  );
}

/** Asks for each of these players' cards in turn, and tells the table only once it has them all. */
export function showHands(receipt, names) {
  const statements = receipt.statements.filter(({ name }) => names.includes(name));
  const hands = statements.map(() => []);
  const asking = () => statements.findIndex((statement, at) => hands[at].length < statement.cards_left);
  async function pick(card) {
    if (asking() < 0) return;
    const hand = hands[asking()];
    toggleIn(hand, card);
    if (asking() >= 0) return;
    const told = statements.map(({ name }, at) => lines.show(name, hands[at]));
    if (!(await amend(receipt.number, ...told))) toggleIn(hand, card);
  }
  function takePhoto(at, cards) {
    const { name, cards_left: count } = statements[at];
    if (cards.length > count) return say(`The photo shows ${plural(cards.length, "card")}, but ${name} holds ${count}.`);
    hands[at] = cards.slice(0, -1);
    pick(cards.at(-1));
  }
  openSheet(() => {
    const at = asking() < 0 ? statements.length - 1 : asking();
    const { game } = shown();
    const onTable = receipt.number === game.round ? Object.values(game.piles).flat() : [];
    const held = receipt.statements.flatMap(({ name, hand }) => (names.includes(name) ? [] : hand));
    return sheet(
      `${statements[at].name}'s ${plural(statements[at].cards_left, "card")}`,
      tray(hands[at], statements[at].cards_left, (card) => toggleIn(hands[at], card)),
      cardsPhotoButton([...onTable, ...held, ...hands.slice(0, at).flat()], (cards) => takePhoto(at, cards)),
      picker(pick, { chosen: hands[at], taken: [...onTable, ...held, ...hands.flat()] }),
    );
  });
}

function askPoints(title, points, save) {
  const stepper = ([name, count]) =>
    stepperRow(name, null, count, (value) => {
      points.set(name, value);
      redraw();
    });
  const saveButton = () => button("Save the score", unlessFaulty(save), { look: "primary" });
  openSheet(() => sheet(title, list([...points].map(stepper)), saveButton()));
}

/** All zeros is what the sheet starts with, so it may be a slip. */
function saveUnlessAllZero(points, save) {
  if ([...points.values()].some(Boolean)) save();
  else confirm("Nobody scores?", "Everyone gets 0 for this round.", "Yes, all 0", save)();
}

export function enterPoints() {
  const { phase, players, options } = shown().game;
  const names = phase === "playing" || phase === "hands" ? dealtIn() : players.map(({ name }) => name);
  if (options.scoring === "wins") {
    const won = (name) => tell(lines.score("result", [[name, 1]]));
    return openSheet(() => sheet("Who won the round?", people(won, names)));
  }
  const points = new Map(names.map((name) => [name, 0]));
  const save = () => tell(lines.score("result", [...points]));
  askPoints("This round's points", points, () => saveUnlessAllZero(points, save));
}

export function changeResult(receipt) {
  const scored = receipt.statements.filter((statement) => !statement.left_early);
  const points = new Map(scored.map(({ name, points }) => [name, points]));
  askPoints(`Points for round ${receipt.number}`, points, () => {
    if (scored.every((statement) => statement.points === points.get(statement.name))) closeSheet();
    else amend(receipt.number, lines.score("rescore", [...points]));
  });
}

export function countStock() {
  let count = shown().game.stock;
  const save = () => tell(lines.stock(count));
  const change = (value) => {
    count = value;
    redraw();
  };
  openSheet(() =>
    sheet(
      "The stock",
      list(stepperRow("Cards left to draw", null, count, change, { most: 52 })),
      h(
        ".pair",
        button("It is gone", () => tell(lines.stock(0))),
        button("Save", unlessFaulty(save), { look: "primary" }),
      ),
    ),
  );
}
