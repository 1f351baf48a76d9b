// Lines of a game record, which is how the page tells the table anything.

import { SLOTS } from "./parts/table/felt.js";

const named = (name) => `"${name}"`; // a name never holds a double quote
const line = (...words) =>
  words
    .flat()
    .filter((word) => word || word === 0)
    .join(" ");
const seen = (card) => card ?? "?";

export const play = ({ card, pile, drawn, by, under, stands }) =>
  line("play", seen(card), pile, under && "under", drawn && "drawn", stands && "stands", by && ["by", named(by)]);
export const move = (source, target, { lowest, stands } = {}) =>
  line("move", source, target, lowest && ["from", lowest], stands && "stands");
export const pile = (name, cards) => line("pile", name, cards.map(seen));
export const turn = (player) => line("turn", named(player));
export const hand = (player, count) => line("hand", named(player), count);
export const stock = (count) => line("stock", count);
export const pot = (count) => line("pot", count ?? "ledger");
export const show = (player, cards) => line("show", named(player), cards);
export const foul = (player, reason) => line("foul", named(player), reason);
export const waive = ({ player, reason, nth }) => line("waive", named(player), reason, nth);
export const out = (player) => line("out", named(player));
export const join = (player, after) => line("join", named(player), "after", named(after));
export const leave = (player) => line("leave", named(player));
export const gentle = (player, isOn) => line(isOn ? "gently" : "strictly", named(player));
export const rules = (options) =>
  line(
    "set",
    Object.entries(options).map((pair) => pair.join("=")),
  );

export function deal(piles, dealer) {
  const stalls = Object.keys(piles).filter((name) => !SLOTS.includes(name));
  const cards = [...SLOTS.map((slot) => seen(piles[slot])), ...stalls.map((stall) => `${stall}=${seen(piles[stall])}`)];
  return line("deal", cards, "stands", dealer && ["dealer", named(dealer)]);
}

/** `verb` is "result" or "rescore", and `points` are [name, number] pairs. */
export const score = (verb, points) => line(verb, points.map(([name, count]) => line(named(name), count)).join(", "));
