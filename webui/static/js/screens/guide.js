// How to play, shown on a little table of its own.

import { h } from "../dom.js";
import { button, page } from "../parts/controls.js";
import { felt, PILES, SLOTS } from "../parts/table/felt.js";
import { app } from "../state.js";

const DEALT = { N: ["7H"], E: ["9S"], S: ["2C"], W: ["QD"] };
const PLAYED = { ...DEALT, N: ["7H", "6S"] };
const OPENED = { ...PLAYED, NE: ["KC"] };

const SLOTS_LESSON = {
  title: "Four slots",
  text: "Everyone gets seven cards. Four more go face up, in a cross. Be the first to play all of yours!",
  piles: DEALT,
  marked: SLOTS,
};
const PLAY_LESSON = {
  title: "One lower, other colour",
  text: "A black 6 goes on a red 7. Play as many cards as you can in your turn.",
  piles: PLAYED,
  marked: ["N"],
};
const KINGS_LESSON = {
  title: "Kings in the corner",
  text: "The four corners are the stalls. Only a king can start one.",
  piles: OPENED,
  marked: PILES.filter((pile) => !SLOTS.includes(pile)),
};
const MOVE_LESSON = {
  title: "Move a pile",
  text: "A whole pile can move to where its bottom card fits. Then a card from your hand may fill the gap.",
  piles: { ...OPENED, NE: ["KC", "QD"], W: [] },
  marked: ["W", "NE"],
};
const drawLesson = (title, when, piles) => ({
  title,
  text: `${when} every turn by taking one card from the middle.`,
  piles,
  marked: ["stock"],
});

/** They teach the rules in force, in the order of a turn; before any game, those of the boxed set. */
function lessons({ draw = "end", move_piles: movePiles = "yes" } = {}) {
  const playing = [PLAY_LESSON, KINGS_LESSON, ...(movePiles === "yes" ? [MOVE_LESSON] : [])];
  if (draw === "start") return [SLOTS_LESSON, drawLesson("Draw first", "Start", DEALT), ...playing];
  return [SLOTS_LESSON, ...playing, drawLesson("Draw one card", "End", playing.at(-1).piles)];
}

export function guideScreen(number) {
  const all = lessons(app.view.game?.options);
  const at = all[number] ? Number(number) : 0;
  const { title, text, piles, marked } = all[at];
  const last = at === all.length - 1;
  return page(
    "How to play",
    "#",
    felt({ piles, stock: 27 }, { marked, quarterTurns: 0 }),
    h(".hero.lesson", { "aria-live": "polite" }, h("h2", title), h("p", text)),
    h(
      ".pair",
      at ? button("Back", `#guide/${at - 1}`) : button("Skip", "#"),
      button(last ? "Let's play" : `Next (${at + 1} of ${all.length})`, last ? "#" : `#guide/${at + 1}`, {
        look: "primary",
      }),
    ),
  );
}
