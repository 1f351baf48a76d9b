// How to play, shown on a little table of its own.

import { h } from "../dom.js";
import { button, page } from "../parts/controls.js";
import { felt, PILES, SLOTS } from "../parts/felt.js";

const DEALT = { N: ["7H"], E: ["9S"], S: ["2C"], W: ["QD"] };
const PLAYED = { ...DEALT, N: ["7H", "6S"] };
const OPENED = { ...PLAYED, NE: ["KC"] };

const LESSONS = [
  {
    title: "Four slots",
    text: "Everyone gets seven cards. Four more go face up, in a cross. Be the first to play all of yours!",
    piles: DEALT,
    marked: SLOTS,
  },
  {
    title: "One lower, other colour",
    text: "A black 6 goes on a red 7. Play as many cards as you can in your turn.",
    piles: PLAYED,
    marked: ["N"],
  },
  {
    title: "Kings in the corner",
    text: "The four corners are the stalls. Only a king can start one.",
    piles: OPENED,
    marked: PILES.filter((pile) => !SLOTS.includes(pile)),
  },
  {
    title: "Move a pile",
    text: "If your rules allow it, a whole pile can move to where its bottom card fits. Any card may fill the gap.",
    piles: { ...OPENED, NE: ["KC", "QD"], W: [] },
    marked: ["W", "NE"],
  },
  {
    title: "Draw one card",
    text: "Take one card from the middle in every turn. If a card does not fit, the referee says why.",
    piles: { ...OPENED, NE: ["KC", "QD"], W: ["5H"] },
    marked: ["stock"],
  },
];

export function guideScreen(number) {
  const at = LESSONS[number] ? Number(number) : 0;
  const { title, text, piles, marked } = LESSONS[at];
  const last = at === LESSONS.length - 1;
  return page(
    "How to play",
    "#",
    felt({ piles, stock: 27 }, { marked, quarterTurns: 0 }),
    h(".hero.lesson", { "aria-live": "polite" }, h("h2", title), h("p", text)),
    h(
      ".pair",
      at ? button("Back", `#guide/${at - 1}`) : button("Skip", "#"),
      button(last ? "Let's play" : `Next (${at + 1} of ${LESSONS.length})`, last ? "#" : `#guide/${at + 1}`, {
        look: "primary",
      }),
    ),
  );
}
