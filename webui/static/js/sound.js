// Chimes and vibration, for a phone that has switched them on.

import { app } from "./state.js";

const NOTE_SECONDS = 0.14;
const TUNES = {
  alarm: [330, 247, 247],
  gentle: [523, 440],
  question: [440, 587],
  turn: [784],
  won: [523, 659, 784, 1047],
};
const BUZZES_MS = { alarm: [200, 80, 200], question: [80, 80, 80], turn: [80] };

let audio;

export const soundNeedsTap = () => app.mine.sound && !audio;

/** Browsers allow sound only once it has been started by a tap. */
export function wakeSound() {
  if (!app.mine.sound) return;
  if (navigator.audioSession) navigator.audioSession.type = "playback"; // or an iPhone's silent switch mutes it
  audio ??= new AudioContext();
  audio.resume();
}

export function chime(tune) {
  if (!app.mine.sound || !audio) return;
  if (BUZZES_MS[tune]) navigator.vibrate?.(BUZZES_MS[tune]);
  TUNES[tune].forEach((frequency, position) => {
    const start = audio.currentTime + position * NOTE_SECONDS;
    const note = new OscillatorNode(audio, { frequency, type: "triangle" });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 2 * NOTE_SECONDS);
  });
}

function tuneFor(before, now) {
  if (now.alarm && now.alarm.id !== before.alarm?.id) return now.gentle ? "gentle" : "alarm";
  if (now.question && now.question.key !== before.question?.key) return "question";
  if (now.game?.headline && now.game.headline !== before.game?.headline) return "won";
  return now.game?.turn && now.game.turn !== before.game?.turn && now.game.turn === app.mine.seat && "turn";
}

export function announce(before, now) {
  const tune = tuneFor(before, now);
  if (tune) chime(tune);
}
