// The small pieces that every screen is made of.

import { h } from "../dom.js";
import { app, closeSheet, openSheet } from "../state.js";
import { art } from "./cards.js";

const SEAT_COLOURS = 6;

export const icon = (name) => h("svg.icon", { "aria-hidden": true }, art(name));

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const chips = (count) =>
  h("span.amount", h("svg.chip", { role: "img", "aria-label": "chips" }, art("chip")), String(count).replace("-", "−"));

export const seatClass = (seat) => `seat-${Math.max(seat, 0) % SEAT_COLOURS}`;

export const seatOf = (name) => app.view.game.players.findIndex((player) => player.name === name);

export const avatar = (name, seat = seatOf(name)) =>
  h("span.avatar", { class: seatClass(seat), "aria-hidden": true }, [...name][0]?.toUpperCase());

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

export const stepper = (label, value, change, { least = 0, most = 999, by = 1 } = {}) =>
  h(
    ".stepper",
    iconButton("minus", `${label}: fewer`, () => change(Math.max(least, value - by)), { disabled: value <= least }),
    h("input", {
      "aria-label": label,
      inputmode: "numeric",
      value: String(value),
      onfocus: (event) => event.target.select(),
      oninput: (event) => change(Math.min(most, Number(event.target.value.replace(/\D/g, "")))),
    }),
    iconButton("plus", `${label}: more`, () => change(Math.min(most, value + by)), { disabled: value >= most }),
  );

export const stepperRow = (title, detail, value, change, limits) =>
  h(".row", words(title, detail), stepper(title, value, change, limits));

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

export const people = (pick, names = app.view.game.players.map((player) => player.name)) =>
  h(
    ".people",
    names.map((name) => button([avatar(name), h("bdi", name)], () => pick(name))),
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
