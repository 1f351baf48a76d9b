// All that the page is drawn from. Change it, then call redraw().

const STORAGE_KEY = "kings-referee-1";
const TOAST_MS = 6000;

export const app = {
  view: null, // the table's newest state, whole
  online: true,
  sheet: null, // a function that draws the open sheet
  toast: null,
  mine: { seat: null, quarterTurns: 0, sound: false, speech: false, hints: false, camera: false, theme: "auto" },
};

// A browser that blocks storage throws on any touch of it; the choices then last until the page closes.
try {
  Object.assign(app.mine, JSON.parse(localStorage.getItem(STORAGE_KEY)));
} catch {}

let painter = () => {};
let toastTimer;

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

export function openSheet(draw) {
  app.sheet = draw;
  app.toast = null;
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
