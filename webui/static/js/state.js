// All that the page is drawn from. Change it, then call redraw().

const STORAGE_KEY = "kings-referee-1";
const TOAST_MS = 6000;
export const REACTION_MS = 500; // a tap this soon after a change was meant for what the page showed before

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
    device: crypto.getRandomValues(new Uint32Array(2)).join("-"), // this phone's id, for choosing the caller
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

/** The state to draw from. An open sheet keeps the state that it was opened on, so that its buttons do not move. */
export const shown = () => app.sheet?.view ?? app.view;

addEventListener("pointerdown", ({ clientX, clientY }) => (lastTap = { x: clientX, y: clientY }), true);
addEventListener("keydown", () => (lastTap = null), true);

/** Call when the page changes under the finger, so that the second tap of a double tap hits nothing. */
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
