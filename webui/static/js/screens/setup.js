// A new game: who sits where, who deals, and by which rules. It starts from the last game's answers.

import { h } from "../dom.js";
import * as lines from "../lines.js";
import * as ui from "../parts/controls.js";
import { nameKey } from "../parts/emblems.js";
import { lacksChips, NO_CHIPS, optionEditor } from "../parts/options.js";
import { load, send } from "../requests.js";
import { emblemPicker, gentleToggle } from "../sheets/person.js";
import { app, choose, closeSheet, go, openSheet, redraw, say, setting } from "../state.js";
import { callerChoice } from "../voice/choosing.js";

const FEWEST_PLAYERS = 2;
const MOST_PLAYERS = 6;
const ONE_ROUND = { scoring: "wins", target: "1" };
const WAYS = {
  boxed: { title: "Boxed set", detail: "Chips and a pot. Kings must be played.", preset: "boxed" },
  family: { title: "Family", detail: "Draw first, piles stay put, no chips.", preset: "family" },
  classic: { title: "Classic", detail: "Leftover cards count against you.", preset: "classic" },
  quick: { title: "One quick round", detail: "First one out wins. No chips.", preset: "classic", changes: ONE_ROUND },
  learning: {
    title: "We are learning",
    detail: "A guided round with hints. Nobody is fined.",
    preset: "family",
    changes: { ...ONE_ROUND, gentle: "yes" },
  },
};

let draft;
addEventListener("hashchange", () => (draft = undefined));

const optionsOf = (way, presets) => ({ ...presets[way.preset], ...way.changes });
const same = (ours, theirs) => Object.keys(ours).every((name) => ours[name] === theirs[name]);

function firstDraft(presets) {
  const { game } = app.view;
  const players = game?.players.map(({ name }) => name) ?? [];
  return {
    players,
    gentle: new Set(game?.players.filter(({ gentle }) => gentle).map(({ name }) => name)),
    text: "",
    dealer: null,
    preset: game?.preset ?? "boxed",
    options: { ...(game?.options ?? presets.boxed) },
  };
}

const dealer = () => (draft.players.includes(draft.dealer) ? draft.dealer : draft.players.at(-1));

const isSeated = (name) => draft.players.some((other) => nameKey(other) === nameKey(name));

/** Returns whether the name was seated. If it was not, the page has said why. */
function seat(name) {
  if (isSeated(name)) say(`There is a ${name} already. Add an initial, or clear the box.`);
  else if (draft.players.length === MOST_PLAYERS)
    say(`Only ${MOST_PLAYERS} can play. Remove someone to seat ${name}, or clear the box.`);
  else return draft.players.push(name) > 0;
  return false;
}

function seatTyped() {
  const name = draft.text.trim();
  if (name && !seat(name)) return false;
  setting(draft, { text: "" })();
  return true;
}

function personSheet(name) {
  function playGently(isOn) {
    if (isOn) draft.gentle.add(name);
    else draft.gentle.delete(name);
    redraw();
  }
  openSheet(() =>
    ui.sheet(
      name,
      ui.list(gentleToggle(draft.gentle.has(name), playGently)),
      emblemPicker(name),
      ui.button("Done", closeSheet, { look: "primary" }),
    ),
  );
}

function seatRow(name, position) {
  const others = draft.players.filter((other) => other !== name);
  const movedUp = [...others.slice(0, position - 1), name, ...others.slice(position - 1)];
  const deals = { "aria-pressed": name === dealer(), "aria-label": `${name} deals` };
  return h(
    ".row.seat",
    { key: name },
    ui.pressable(
      ".choice",
      () => personSheet(name),
      { "aria-label": `${name}: emblem and gentle play` },
      ui.avatar(name, []),
      h("span.words", h("b.name", h("bdi", name)), draft.gentle.has(name) && h("small", "gently")),
    ),
    ui.pressable(".dealer", setting(draft, { dealer: name }), deals, h("span.badge", "deals")),
    ui.iconButton("up", `Move ${name} up`, setting(draft, { players: movedUp }), { disabled: position === 0 }),
    ui.iconButton("close", `Remove ${name}`, setting(draft, { players: others })),
  );
}

function seats(known) {
  const offered = known.filter((name) => !isSeated(name));
  return ui.section(
    "Who is playing?",
    ui.note("In the order that you sit, clockwise. Tap a name for an emblem, or gentle play."),
    draft.players.length > 0 && ui.list(draft.players.map(seatRow)),
    (draft.players.length < MOST_PLAYERS || draft.text) && [
      ui.entry("Add a name", draft, "Add", seatTyped, { maxlength: 40, autocapitalize: "words" }),
      h(
        ".wrap",
        offered.map((name) => ui.button(h("bdi.name", name), () => seat(name) && redraw(), { symbol: "plus" })),
      ),
    ],
  );
}

function ways(presets, chosen) {
  const option = (title, detail, pressed, action) =>
    ui.pressable(
      ".row",
      action,
      { "aria-pressed": pressed },
      h("span.dot"),
      h("span.words", h("b", title), h("small", detail)),
    );
  const pick = (way) => setting(draft, { preset: way.preset, options: optionsOf(way, presets) });
  const edit = () =>
    openSheet(() =>
      ui.sheet(
        "Our own rules",
        optionEditor(draft, presets),
        ui.button("Done", ui.unlessFaulty(closeSheet), { look: "primary big" }),
      ),
    );
  return ui.section(
    "Which rules?",
    ui.list(
      Object.values(WAYS).map((way) => option(way.title, way.detail, way === chosen, pick(way))),
      option("Our own rules", "Change any rule, or play gently.", !chosen, edit),
    ),
  );
}

async function start(chosen) {
  if (!seatTyped()) return;
  if (draft.players.length < FEWEST_PLAYERS) return say("Add at least two names first.");
  if (lacksChips(draft.options)) return say(NO_CHIPS);
  const first = draft.players.indexOf(dealer()) + 1;
  const players = [...draft.players.slice(first), ...draft.players.slice(0, first)];
  const gentle = players.filter((name) => draft.gentle.has(name)).map((name) => lines.gentle(name, true));
  if (!(await send("NewGame", { players, rules: draft.preset, options: draft.options }))) return redraw();
  if (gentle.length) await send("Tell", { lines: gentle });
  if (chosen === WAYS.learning) choose({ hints: true });
  go(chosen === WAYS.learning ? "guide" : "");
}

export function setupScreen() {
  const { game } = app.view;
  const presets = load("/ui/rules", "presets")?.presets;
  if (!presets) return ui.page("New game", "#");
  draft ??= firstDraft(presets);
  const chosen = Object.values(WAYS).find((way) => same(optionsOf(way, presets), draft.options));
  return [
    ui.page(
      "New game",
      "#",
      seats(load("/ui/names", game?.id) ?? []),
      ways(presets, chosen),
      ui.list(callerChoice()),
      game?.round > 0 && game.phase !== "over" && ui.note("The game being played goes into the history."),
    ),
    h(
      "footer.dock",
      h(
        "div",
        ui.button("Start the game", () => start(chosen), { look: "primary big" }),
      ),
    ),
  ];
}
