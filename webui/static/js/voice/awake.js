// Keeps the screen on during a game, since a locked phone shows and says nothing.
//
// Wake Lock exists only on https and localhost. Elsewhere a silent film does the job. Browsers let the screen sleep
// through a film that is muted or has `loop` set, so this one has a silent sound track and is wound back by hand.

import { app } from "../state.js";

const REWIND_AFTER_SECONDS = 1;

let film;
let lock = null; // a promise of the wake lock, from when it is asked for until it is released

const isWanted = () => app.mine.awake && !document.hidden && app.view?.game && app.view.game.phase !== "over";

function silentFilm() {
  const video = Object.assign(document.createElement("video"), { src: "/ui/static/silence.mp4", playsInline: true });
  video.addEventListener("timeupdate", () => video.currentTime > REWIND_AFTER_SECONDS && (video.currentTime = 0));
  video.addEventListener("ended", stayAwake);
  return video;
}

function holdLock() {
  if (isWanted() && !lock) {
    lock = navigator.wakeLock.request().catch(() => null);
    lock.then((held) => (held ? held.addEventListener("release", () => (lock = null)) : (lock = null)));
  } else if (!isWanted()) lock?.then((held) => held?.release());
}

/** Call on every tap, which is when a film may start, and whenever the game changes. */
export function stayAwake() {
  if (navigator.wakeLock) return holdLock();
  if (!isWanted()) return film?.pause();
  film ??= silentFilm();
  if (film.paused) film.play().catch(() => {}); // refused until the first tap
}
