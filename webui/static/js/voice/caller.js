// Speaks the game aloud, on the one device that the table has made its caller and on any other that asks to.

import { cardName } from "../parts/cards.js";
import { app } from "../state.js";
import { calls } from "./calls.js";

export const BIG_SCREEN = "tv";
const SUIT_LETTERS = { "♠": "S", "♥": "H", "♣": "C", "♦": "D" };

let mayBeHeard = false; // iOS drops all speech until some has been started inside a tap on this page load

function isTheCaller({ device }) {
  return device === BIG_SCREEN ? location.hash === "#tv" : device === app.mine.device;
}

/** "off", "fouls" or "everything". */
function level() {
  const caller = app.view?.caller;
  if (!caller || !window.speechSynthesis) return "off";
  if (caller.level === "off") return app.mine.speech ? "fouls" : "off";
  return app.mine.speech || isTheCaller(caller) ? caller.level : "off";
}

export const voiceNeedsTap = () => !mayBeHeard && level() !== "off";

const spoken = (text) =>
  text.replace(/(10|\w)([♠♥♣♦])/g, (_, rank, suit) => `the ${cardName(rank + SUIT_LETTERS[suit])}`);

/** Whatever was still being said is dropped, so the voice is never behind the game. */
export function speak(text) {
  if (!window.speechSynthesis) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(spoken(text)), { lang: "en" }));
}

/** Call inside a tap. Any device may be made the caller later, so each one gets ready. */
export function wakeVoice() {
  if (mayBeHeard || !window.speechSynthesis) return;
  mayBeHeard = true;
  speechSynthesis.speak(new SpeechSynthesisUtterance(""));
}

export function call(before, now) {
  const sentences = calls(before, now, level()).map((text) => (/[.!?]$/.test(text) ? text : `${text}.`));
  if (sentences.length) speak(sentences.join(" "));
  else if (before.alarm && !now.alarm && level() !== "off") speechSynthesis.cancel();
}
