// A player's turn, hand count and fouls; joining and leaving.

import { tell } from "../acting.js";
import { h } from "../dom.js";
import * as lines from "../lines.js";
import { button, confirm, entry, list, people, pressable, row, section, segments, sheet } from "../parts/controls.js";
import { app, choose, go, openSheet, setting, shown } from "../state.js";
import { emblemPicker, gentleToggle } from "./person.js";

const COUNTS_IN_A_ROW = 7;

const everyone = () => [...shown().game.players, ...shown().game.gone];

/** The players in the latest round, including any who left after it ended. */
export const dealtIn = () =>
  everyone()
    .filter((player) => player.dealt_in)
    .map(({ name }) => name);

export const askWho = (title, pick, names) => () => openSheet(() => sheet(title, people(pick, names)));

export function callFoul(name) {
  const { options } = shown().game;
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

export function seatNewcomer(text = "") {
  const names = shown().game.players.map(({ name }) => name);
  const draft = { text, after: names.at(-1) };
  openSheet(() =>
    sheet(
      "Someone joins",
      h("p", "They are dealt in from the next round. Who will be on their right?"),
      segments(
        "On their right",
        names.map((name) => [name, h("bdi.name", name)]),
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
    const { players, turn, round } = shown().game;
    const player = everyone().find((each) => each.name === name);
    const isHere = players.includes(player);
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
        isHere &&
          app.mine.seat !== name &&
          row("person", "This is me", "Turns the table to face you", () => sitAs(name)),
        isHere && gentleToggle(player.gentle, (isOn) => tell(lines.gentle(name, isOn))),
        isHere
          ? row("minus", `${name} is leaving`, null, () => askToLeave(name))
          : row("plus", `${name} is back`, "With the same score", () => seatNewcomer(name)),
      ),
      emblemPicker(name),
    );
  });
