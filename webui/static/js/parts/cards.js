// Playing cards, drawn with a large index along the top so that they read when small or fanned.

import { h } from "../dom.js";

export const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
export const SUITS = { S: "spades", H: "hearts", C: "clubs", D: "diamonds" };
const RANK_NAMES = { A: "ace", J: "jack", Q: "queen", K: "king" };

// Each pip is [column, row], both from -1 to 1.
const sides = (...rows) =>
  rows.flatMap((row) => [
    [-1, row],
    [1, row],
  ]);
const middle = (...rows) => rows.map((row) => [0, row]);
const PIPS = {
  2: middle(-0.8, 0.8),
  3: middle(-1, 0, 1),
  4: sides(-0.8, 0.8),
  5: [...sides(-1, 1), ...middle(0)],
  6: sides(-1, 0, 1),
  7: [...sides(-1, 0, 1), ...middle(-0.5)],
  8: [...sides(-1, 0, 1), ...middle(-0.5, 0.5)],
  9: [...sides(-1, -1 / 3, 1 / 3, 1), ...middle(0)],
  10: [...sides(-1, -1 / 3, 1 / 3, 1), ...middle(-2 / 3, 2 / 3)],
};

const split = (code) => [code.slice(0, -1), code.slice(-1)];
const colour = (suit) => ("HD".includes(suit) ? "red" : "black");

/** Copies art.svg into the page. If it were only linked, the drawings would vanish whenever the Wi-Fi dropped. */
export async function loadArt() {
  const text = await (await fetch("/ui/static/art.svg")).text();
  document.getElementById("art").append(new DOMParser().parseFromString(text, "image/svg+xml").documentElement);
}

export const art = (name, place = {}) => h("use", { href: `#${name}`, ...place });

const pip = (suit, x, y, size) => art(suit, { x: x - size / 2, y: y - size / 2, width: size, height: size });

export function cardName(code) {
  if (!code) return "a card that was not seen";
  const [rank, suit] = split(code);
  return `${RANK_NAMES[rank] ?? rank} of ${SUITS[suit]}`;
}

function face(rank, suit) {
  if (rank === "A") return pip(suit, 50, 86, 58);
  if (!PIPS[rank]) {
    const frame = { x: 10, y: 43, width: 80, height: 88 };
    return [h("rect.court", { ...frame, rx: 4 }), art(rank, frame)];
  }
  const size = rank > 8 ? 20 : rank > 5 ? 23 : 27;
  return PIPS[rank].map(([column, row]) => pip(suit, 50 + column * 24, 88 + row * (43 - size / 2), size));
}

export function card(code, attributes = {}) {
  const frame = { viewBox: "0 0 100 140", role: "img", "aria-label": cardName(code), key: code, ...attributes };
  if (!code) return h("svg.card", frame, art("back"));
  const [rank, suit] = split(code);
  return h(
    `svg.card.${colour(suit)}`,
    frame,
    h("rect.stock", { x: 0.5, y: 0.5, width: 99, height: 139, rx: 9 }),
    h("text", { x: 8, y: 34 }, rank),
    pip(suit, 78, 21, 27),
    face(rank, suit),
  );
}

/** A card's rank and suit alone, to stand in a line of text or on a button. */
export function index(code) {
  if (!code) return h("span.index.black", { role: "img", "aria-label": cardName(code) }, "?");
  const [rank, suit] = split(code);
  return h(
    `span.index.${colour(suit)}`,
    { role: "img", "aria-label": cardName(code) },
    rank,
    h("svg", { "aria-hidden": true }, art(suit)),
  );
}
