// The eight piles and the stock, turned to face the viewer.

import { h } from "../../dom.js";
import { app } from "../../state.js";
import { card, cardName, index } from "../cards.js";
import { chips, icon } from "../controls.js";

export const PILES = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
export const SLOTS = ["N", "E", "S", "W"];
const COMPASS = { N: "north", E: "east", S: "south", W: "west" };
const GRID = [7, 0, 1, 6, null, 2, 5, 4, 3]; // positions round the ring, in reading order
const SIDES = 4;

const isStall = (pile) => !SLOTS.includes(pile);
export const pileName = (pile) => [...pile].map((letter) => COMPASS[letter]).join("-");

/** The first seat is taken to be at the south, and the rest spread clockwise. The viewer can turn it further. */
export function quarterTurns() {
  const players = app.view.game?.players ?? [];
  const seat = Math.max(
    0,
    players.findIndex(({ name }) => name === app.mine.seat),
  );
  return Math.round((seat * SIDES) / (players.length || 1)) + app.mine.quarterTurns;
}

function stack(pile, cards) {
  if (!cards.length) return h("span.outline", { class: isStall(pile) && "stall" }, isStall(pile) && icon("crown"));
  if (cards.length === 1) return card(cards[0]);
  return [card(cards[0], { class: "under" }), card(cards[cards.length - 1], { class: "over" })];
}

function hint(pile, cards, fits) {
  if (!cards.length) return h("span.hint", isStall(pile) ? "+ a king" : "+ a card");
  return fits.length > 0 && fits.length <= 2 && h("span.hint", "+", fits.map(index));
}

function place(pile, cards, { alarm, fits, marked = [], tap }) {
  const wrong = alarm?.pile === pile;
  const top = cards.length ? cardName(cards[cards.length - 1]) : "empty";
  const label = `${pileName(pile)}: ${top}${wrong ? `, with a wrong ${cardName(alarm.card)} on it` : ""}`;
  return h(
    tap ? "button.place" : ".place",
    {
      key: pile,
      class: [cards.length > 2 && "deep", marked.includes(pile) && "marked"],
      role: tap ? null : "img",
      "aria-label": label,
      onclick: tap && (() => tap(pile)),
    },
    h("span.name", pile),
    stack(pile, cards),
    wrong && [card(alarm.card, { class: "wrong" }), h("svg.cross.icon", icon("close").children)],
    fits && !wrong && hint(pile, cards, fits[pile]),
  );
}

function middle({ stock, pot }, { marked = [] }) {
  return h(
    ".middle",
    { class: marked.includes("stock") && "marked" },
    stock ? card(null, { "aria-label": "The stock" }) : h("span.outline"),
    stock > 0 && h("span.count", stock),
    pot != null && h("span.pot", "Pot", chips(pot)),
  );
}

/** `layout` has the piles, the stock's size and the pot. `shown` may add an alarm, hints, marks, seats and a tap handler. */
export function felt(layout, shown = {}) {
  const turned = 2 * (shown.quarterTurns ?? quarterTurns());
  const piles = GRID.map((position) => (position === null ? null : PILES[(position + turned) % PILES.length]));
  return h(
    ".felt",
    { role: "group", "aria-label": "The table", class: app.view.gentle && "gentle" },
    piles.map((pile) => (pile ? place(pile, layout.piles[pile] ?? [], shown) : middle(layout, shown))),
    shown.seats,
  );
}
