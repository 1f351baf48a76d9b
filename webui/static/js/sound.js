// Chimes and spoken reasons, for a phone that has switched them on.

import { cardName } from "./parts/cards.js";
import { app } from "./state.js";

const NOTE_S = 0.14;
const TUNES = {
  alarm: [330, 247, 247],
  gentle: [523, 440],
  question: [440, 587],
  turn: [784],
  won: [523, 659, 784, 1047],
};

let audio;

/** Browsers allow sound only once it has been started by a tap. */
export function wakeSound() {
  if (!app.mine.sound) return;
  audio ??= new AudioContext();
  audio.resume();
}

export function chime(tune) {
  if (!app.mine.sound || !audio) return;
  TUNES[tune].forEach((frequency, position) => {
    const start = audio.currentTime + position * NOTE_S;
    const note = new OscillatorNode(audio, { frequency, type: "triangle" });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.001, start + 2 * NOTE_S);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 2 * NOTE_S);
  });
}

const SUIT_LETTERS = { "♠": "S", "♥": "H", "♣": "C", "♦": "D" };
const spoken = (text) =>
  text.replace(/(10|\w)([♠♥♣♦])/g, (_, rank, suit) => `the ${cardName(rank + SUIT_LETTERS[suit])}`);

export function speak(text) {
  if (!app.mine.speech || !window.speechSynthesis) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(spoken(text)), { lang: "en" }));
}

export function announce(before, now) {
  if (now.alarm && now.alarm.id !== before.alarm?.id) {
    chime(now.gentle ? "gentle" : "alarm");
    speak(`${now.alarm.player}. ${now.alarm.why}`);
  } else if (now.question && now.question.key !== before.question?.key) {
    chime("question");
    speak(now.question.text);
  } else if (now.game?.headline && now.game.headline !== before.game?.headline) {
    chime("won");
    speak(now.game.headline);
  } else if (now.game?.turn && now.game.turn !== before.game?.turn && now.game.turn === app.mine.seat) {
    chime("turn");
  }
}
