// All that the page is drawn from. Change it, then call redraw().

const STORAGE_KEY = "kings-referee-1";
const TOAST_MS = 6000;
export const REACTION_MS = 500; // a tap this soon after a change was aimed at what the page showed before it

export const app = {
  view: null, // the table's newest state, whole
  online: true,
  sheet: null, // the open sheet: how to draw it, the view that it was opened on, and the ids of what it has sent
  sending: false, // a change to the game is on its way
  shield: null, // where the second half of a double tap would land
  toast: null,
  phoneChanges: 0, // counts up whenever a phone is paired or removed
  mine: {
    seat: null,
    quarterTurns: 0,
    sound: false,
    speech: false,
    awake: true,
    device: crypto.getRandomValues(new Uint32Array(2)).join("-"), // by which the table can name it as the caller
    hints: false,
    camera: false,
    theme: "auto",
    wasPaired: false,
  },
};

// A browser that blocks storage throws on any touch of it; the choices then last until the page closes.
try {
  Object.assign(app.mine, JSON.parse(localStorage.getItem(STORAGE_KEY)));
} catch {}

let painter = () => {};
let toastTimer;
let shieldTimer;
let lastTap = null;

export const onRedraw = (paint) => (painter = paint);
export const redraw = () => painter();

/** Changes this phone's own choices. */
export function choose(changes) {
  Object.assign(app.mine, changes);
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(app.mine));
  } catch {}
  redraw();
}

/** Returns a handler that changes `draft` and redraws. */
export const setting = (draft, changes) => () => {
  Object.assign(draft, changes);
  redraw();
};

/** The table as the open sheet shows it, which stays put under the player's finger whatever others do. */
export const shown = () => app.sheet?.view ?? app.view;

addEventListener("pointerdown", ({ clientX, clientY }) => (lastTap = { x: clientX, y: clientY }), true);
addEventListener("keydown", () => (lastTap = null), true);

/** Call when something else comes under the finger. */
export function shieldLastTap() {
  app.shield = lastTap;
  clearTimeout(shieldTimer);
  shieldTimer = setTimeout(setting(app, { shield: null }), REACTION_MS);
}

/** A sheet that is opened from another goes on with the same view. */
export function openSheet(draw) {
  app.sheet = draw && { draw, view: shown(), requestIds: app.sheet?.requestIds ?? new Map() };
  app.toast = null;
  shieldLastTap();
  redraw();
}

export const closeSheet = () => openSheet(null);

export function say(text) {
  app.toast = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(setting(app, { toast: null }), TOAST_MS);
  redraw();
}

export function go(route) {
  closeSheet();
  location.hash = route;
}
