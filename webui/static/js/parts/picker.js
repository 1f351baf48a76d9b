// Any of the 52 cards in one tap.

import { h } from "../dom.js";
import { card, cardName, index, RANKS, SUITS } from "./cards.js";
import { pressable } from "./controls.js";

/** `chosen` cards are marked, and `taken` ones cannot be picked. */
export const picker = (pick, { chosen = [], taken = [] } = {}) =>
  h(
    ".picker",
    { role: "group", "aria-label": "All the cards" },
    Object.keys(SUITS).map((suit) =>
      h(
        ".suit",
        RANKS.map((rank) => rank + suit).map((code) =>
          pressable(
            "",
            () => pick(code),
            { "aria-pressed": chosen.includes(code), disabled: taken.includes(code) && !chosen.includes(code) },
            index(code),
          ),
        ),
      ),
    ),
  );

export const cardButton = (code, pick, verb) =>
  pressable(".card-button", () => pick(code), { "aria-label": `${verb} ${cardName(code)}` }, card(code));

/** `count` places, filled from the left. Tapping a card gives it back. */
export const tray = (cards, count, remove, labels = []) =>
  h(
    ".tray",
    Array.from({ length: count }, (_, position) =>
      position < cards.length ? cardButton(cards[position], remove, "Remove") : h("span.gap", labels[position]),
    ),
  );
