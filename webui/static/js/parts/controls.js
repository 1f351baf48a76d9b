// The small pieces that every screen is made of.

import { h } from "../dom.js";
import { app, closeSheet, openSheet, shown } from "../state.js";
import { art } from "./cards.js";
import { emblemOf, EMBLEMS, initialOf } from "./emblems.js";

const SEAT_COLOURS = 9;
const LARGEST_TYPED_NUMBER = 99999;

export const icon = (name) => h("svg.icon", { "aria-hidden": true }, art(name));

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const chips = (count) =>
  h("span.amount", h("svg.chip", { role: "img", "aria-label": "chips" }, art("chip")), String(count).replace("-", "−"));

/** A player's colour goes by their order of arrival in a game, so it stays put as others come and go. */
export function colourOf(name, arrivals = app.view.game?.arrivals ?? []) {
  return arrivals.includes(name) ? `seat-${arrivals.indexOf(name) % SEAT_COLOURS}` : "no-seat";
}

export const emblemIcon = (emblem) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: EMBLEMS[emblem] }));

export function avatar(name, arrivals) {
  const emblem = emblemOf(name);
  const look = { class: colourOf(name, arrivals), "aria-hidden": true };
  return h("span.avatar", look, emblem ? emblemIcon(emblem) : initialOf(name));
}

/** `action` is a handler, or an address to link to. */
export function pressable(selector, action, attributes, ...children) {
  if (typeof action === "string") return h(`a${selector}`, { href: action, ...attributes }, ...children);
  return h(`button${selector}`, { type: "button", onclick: action, ...attributes }, ...children);
}

export const button = (label, action, { look, symbol, ...attributes } = {}) =>
  pressable(".button", action, { class: look, ...attributes }, symbol && icon(symbol), label);

export const iconButton = (symbol, label, action, attributes) =>
  pressable(".round", action, { "aria-label": label, title: label, ...attributes }, icon(symbol));

const words = (title, detail) => h("span.words", h("b", title), detail && h("small", detail));

export const row = (symbol, title, detail, action) =>
  pressable(
    ".row",
    action,
    {},
    typeof symbol === "string" ? icon(symbol) : symbol,
    words(title, detail),
    icon("right"),
  );

export const list = (...rows) => h(".list", rows);

export const toggle = (title, detail, on, change) =>
  pressable(".row", () => change(!on), { role: "switch", "aria-checked": on }, words(title, detail), h("span.switch"));

/** `options` are [value, label] pairs. */
export const segments = (label, options, chosen, pick) =>
  h(
    ".segments",
    { role: "group", "aria-label": label },
    options.map(([value, text]) => pressable("", () => pick(value), { "aria-pressed": value === chosen }, text)),
  );

/** `value` is a number, or else the text that was typed, which is never turned into some other number. */
export function stepperRow(title, detail, value, change, { least = 0, most = LARGEST_TYPED_NUMBER, by = 1 } = {}) {
  const isNumber = typeof value === "number";
  const isValid = isNumber && value >= least && value <= most;
  const stepTo = (wanted) => () => change(isNumber ? Math.min(most, Math.max(least, wanted)) : least);
  const stepper = h(
    ".stepper",
    iconButton("minus", `${title}: fewer`, stepTo(value - by), { disabled: isNumber && value <= least }),
    h("input", {
      "aria-label": title,
      "aria-invalid": !isValid,
      inputmode: "numeric",
      value: String(value),
      onfocus: (event) => event.target.select(),
      oninput: ({ target }) => change(typedNumber(target.value)),
    }),
    iconButton("plus", `${title}: more`, stepTo(value + by), { disabled: isNumber && value >= most }),
  );
  const cure = !isValid && h("small.fault", { role: "alert" }, `Type a whole number from ${least} to ${most}.`);
  return h(".row.numbered", words(title, detail), stepper, cure);
}

export const typedNumber = (text) => (/^\s*\d{0,9}\s*$/.test(text) ? Number(text) : text);

/** A handler that points out the first fault in the open sheet, and runs `action` only if there is none. */
export const unlessFaulty = (action) => () => {
  const fault = document.querySelector("#sheet .fault");
  if (fault) fault.scrollIntoView({ block: "center" });
  else action();
};

export const section = (title, ...children) => h("section.section", h("h2", title), children);

export const note = (...children) => h("p.note", children);

export const page = (title, back, ...children) => [
  h("header.bar", iconButton("left", "Back", back), h("h1", title)),
  h("main.page", { key: title }, children),
];

export const sheet = (title, ...children) => [
  h("header.bar", h("h2", { id: "sheet-title" }, title), iconButton("close", "Close", closeSheet)),
  h(".contents", { key: title }, children),
];

export const confirm = (title, detail, label, action) => () =>
  openSheet(() =>
    sheet(title, h("p", detail), h(".pair", button("Cancel", closeSheet), button(label, action, { look: "danger" }))),
  );

export const people = (pick, names = shown().game.players.map((player) => player.name)) =>
  h(
    ".people",
    names.map((name) => button([avatar(name), h("bdi.name", name)], () => pick(name))),
  );

/** A one-line form: a text box and its button. `draft.text` holds what has been typed. */
export const entry = (label, draft, action, submit, attributes = {}) =>
  h(
    "form.entry",
    {
      onsubmit: (event) => {
        event.preventDefault();
        submit(draft.text.trim());
      },
    },
    h("input", {
      "aria-label": label,
      placeholder: label,
      autocomplete: "off",
      required: true,
      value: draft.text,
      oninput: (event) => (draft.text = event.target.value),
      ...attributes,
    }),
    h("button.button.primary", action),
  );
