// A player's turn, hand count and fouls; joining and leaving.

import { h } from "../dom.js";
import * as lines from "../lines.js";
import { button, confirm, entry, list, people, pressable, row, section, segments, sheet } from "../parts/controls.js";
import { tell } from "../requests.js";
import { app, choose, go, openSheet, setting } from "../state.js";

const COUNTS_IN_A_ROW = 7;

export const dealtIn = () => app.view.game.players.filter((player) => player.dealt_in).map(({ name }) => name);

export const askWho = (title, pick, names) => () => openSheet(() => sheet(title, people(pick, names)));

export function callFoul(name) {
  const { options } = app.view.game;
  const foul = (title, reason) =>
    row(
      "flag",
      title,
      null,
      confirm("Does the table agree?", `${name}: ${title}.`, "Yes, a foul", () => tell(lines.foul(name, reason))),
    );
  openSheet(() =>
    sheet(
      `What did ${name} do?`,
      list(
        foul("Played a wrong card", "illegal_play"),
        options.withheld_king_chips !== "0" && foul("Kept a king back", "withheld_king"),
        options.must_play === "yes" && foul("Kept a card that fits", "must_play"),
        options.pass_chips !== "0" && foul("Passed without paying", "pass"),
      ),
    ),
  );
}

export const askToLeave = (name) =>
  confirm(`Is ${name} leaving?`, "Their cards go under the stock, and the rest play on.", "Yes, leaving", () =>
    tell(lines.leave(name)),
  )();

export function seatNewcomer() {
  const names = app.view.game.players.map(({ name }) => name);
  const draft = { text: "", after: names.at(-1) };
  openSheet(() =>
    sheet(
      "Someone joins",
      h("p", "They are dealt in from the next round. Who will be on their right?"),
      segments(
        "On their right",
        names.map((name) => [name, name]),
        draft.after,
        (after) => setting(draft, { after })(),
      ),
      entry("Their name", draft, "Join", (name) => tell(lines.join(name.replaceAll('"', "'"), draft.after))),
    ),
  );
}

function sitAs(seat) {
  choose({ seat, quarterTurns: 0 });
  go("seat");
}

function counts(name, held) {
  const length = COUNTS_IN_A_ROW * Math.max(2, Math.ceil((held + 2) / COUNTS_IN_A_ROW));
  const choice = (count) =>
    pressable("", () => tell(lines.hand(name, count)), { "aria-pressed": count === held }, count);
  return h(
    ".counts",
    { role: "group", "aria-label": "Cards in hand" },
    Array.from({ length }, (_, at) => choice(at + 1)),
  );
}

export const playerSheet = (name) =>
  openSheet(() => {
    const { players, turn, round } = app.view.game;
    const player = players.find((each) => each.name === name);
    const inRound = round > 0 && player?.dealt_in;
    return sheet(
      name,
      inRound &&
        turn &&
        turn !== name &&
        button(`It is ${name}'s turn`, () => tell(lines.turn(name)), { look: "primary" }),
      inRound && section("Cards in hand", counts(name, player.hand)),
      list(
        inRound && turn && row("cup", `${name} went out`, "No cards left", () => tell(lines.out(name))),
        inRound && row("flag", "Call a foul", null, () => callFoul(name)),
        app.mine.seat !== name && row("person", "This is me", "Turns the table to face you", () => sitAs(name)),
        row("minus", `${name} is leaving`, null, () => askToLeave(name)),
      ),
    );
  });
