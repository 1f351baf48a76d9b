// This phone's own choices, and the table's.

import { h } from "../dom.js";
import { button, list, note, page, row, section, segments, toggle } from "../parts/controls.js";
import { felt } from "../parts/table/felt.js";
import { download, send } from "../requests.js";
import { chime, wakeSound } from "../sound.js";
import { app, choose } from "../state.js";
import { speak } from "../voice/caller.js";
import { callerChoice } from "../voice/choosing.js";

const THEMES = [
  ["auto", "Automatic"],
  ["light", "Light"],
  ["dark", "Dark"],
];

function switchSound(sound) {
  choose({ sound });
  wakeSound();
  chime("turn");
}

function switchSpeech(speech) {
  choose({ speech });
  if (speech) speak("I will say why when a card does not fit.");
}

function thisPhone(hasCamera) {
  const { mine } = app;
  return section(
    "On this phone",
    list(
      toggle("Hints", "Show what fits each pile", mine.hints, (hints) => choose({ hints })),
      toggle("Sounds", "A chime and a buzz for a wrong card, and for your turn", mine.sound, switchSound),
      toggle("Spoken reasons", "Speaks here, whoever is the caller", mine.speech, switchSpeech),
      toggle("Keep the screen on", "During a game. It may pause your music", mine.awake, (awake) => choose({ awake })),
      hasCamera &&
        toggle("Camera and lights", "Show them beside the score", mine.camera, (camera) => choose({ camera })),
      h(
        ".row.tall",
        segments("Theme", THEMES, mine.theme, (theme) => choose({ theme })),
      ),
    ),
  );
}

function theTable({ gentle, muted, recording }, hasCamera) {
  const prefer = (changes) => send("Prefer", changes);
  return section(
    "At the table",
    list(
      callerChoice(),
      toggle("Soft corrections", "Amber and kind words, never red", gentle, (on) => prefer({ gentle: on })),
      toggle("Buzzer", "If the table has one", !muted, (on) => prefer({ muted: !on })),
      hasCamera &&
        toggle("Record the game", "Keeps a film, to look into trouble", recording, (on) => prefer({ recording: on })),
      hasCamera &&
        row("download", "Report a wrong call", "Saves the camera's notes; no pictures", download("/ui/observations")),
    ),
  );
}

export function settingsScreen() {
  const { paired, camera, preferences } = app.view;
  const hasCamera = paired && camera.status !== "none";
  return page("Settings", "#", thisPhone(hasCamera), paired && theTable(preferences, hasCamera));
}

export function seatScreen() {
  const { game } = app.view;
  const seats = game.players.map(({ name }) => [name, h("bdi.name", name)]);
  return page(
    "Where I sit",
    "#",
    segments("My seat", seats, app.mine.seat, (seat) => choose({ seat, quarterTurns: 0 })),
    felt(game),
    note("Pick your name, then turn the picture until it looks like the table in front of you."),
    h(
      ".pair",
      button("Turn it", () => choose({ quarterTurns: app.mine.quarterTurns + 1 }), { symbol: "turn" }),
      button("Done", "#", { look: "primary" }),
    ),
  );
}
