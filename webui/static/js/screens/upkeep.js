// Looking after the referee with no terminal: the check-up, and the backup.

import { h } from "../dom.js";
import { button, confirm, icon, list, note, page, plural, row, section } from "../parts/controls.js";
import { fileButton } from "../photos.js";
import { download, forgetLoaded, load, newRequestId, upload } from "../requests.js";
import { app, closeSheet, redraw, say, setting } from "../state.js";

const SYMBOLS = { ok: "tick", fault: "warning", skipped: "minus" };
const TITLES = { pins: "Lights and buttons", disk: "Memory card", memory: "Working memory", heat: "Temperature" };

const checkUp = { findings: null, running: false };
const backup = { working: false, done: null };
addEventListener("hashchange", () => (checkUp.findings = backup.done = null));

async function runCheckUp() {
  checkUp.running = true;
  const findings = await upload("/ui/check-up").catch((error) => say(error.message));
  setting(checkUp, { findings: findings ?? [], running: false })();
}

/** A path or a web address gets a line of its own, where it may break anywhere. */
const withAddressesApart = (text) => text.split(/(\S*\/\S+)/).map((part, at) => (at % 2 ? h("span.address", part) : part));

function finding({ check, status, text, cure }) {
  const title = TITLES[check] ?? check[0].toUpperCase() + check.slice(1).replaceAll("_", " ");
  const words = h("span.words", h("b", title), h("span", withAddressesApart(text)), cure && h("b", cure));
  return h(".row.finding", { class: status === "fault" && "poor" }, icon(SYMBOLS[status]), words);
}

export function checkUpScreen() {
  if (!checkUp.findings && !checkUp.running) runCheckUp();
  const findings = checkUp.findings ?? [];
  const [faults, others] = [true, false].map((is) => findings.filter(({ status }) => (status === "fault") === is));
  const verdict = faults.length ? `${plural(faults.length, "thing")} to put right` : "No faults found";
  const heading = checkUp.running ? "Checking…" : findings.length ? verdict : "The check-up did not finish";
  return page(
    "Check-up",
    "#",
    h(".hero", { role: "status" }, h("h2", heading), checkUp.running && h("p", "Any lights will come on in turn.")),
    list([...faults, ...others].map(finding)),
    !checkUp.running && button("Check again", setting(checkUp, { findings: null }), { symbol: "turn" }),
  );
}

async function restore(path, file) {
  closeSheet();
  setting(backup, { working: true, done: null })();
  try {
    const { games } = await upload(`${path}?request_id=${newRequestId()}`, file);
    backup.done = `Restored: ${plural(games, "game")}, with the settings.`;
    forgetLoaded();
  } catch (error) {
    say(error.message);
  }
  backup.working = false;
  redraw();
}

function askToRestore(file) {
  const detail = `The games and settings that are here now make way for those in ${file.name}. You can take this back.`;
  confirm("Restore this backup?", detail, "Restore", () => restore("/ui/backup", file))();
}

const askToTakeBack = confirm(
  "Take the last restore back?",
  "The games and settings go back to how they were just before it.",
  "Take it back",
  () => restore("/ui/backup/replaced", null),
);

export function backupScreen() {
  const { may_take_back: mayTakeBack } = load("/ui/backup/replaced", app.view.game?.id) ?? {};
  return page(
    "Backup",
    "#",
    h("p", "One file holds every game, the learned decks and the settings. Keep a copy, since memory cards wear out."),
    button("Download a backup", download("/ui/backup"), { look: "primary", symbol: "download" }),
    section(
      "Restore",
      backup.done && h(".list", h(".row", { role: "status" }, icon("tick"), backup.done)),
      fileButton(backup.working ? "Restoring…" : "Choose a backup file", "up", askToRestore, { disabled: backup.working }),
      mayTakeBack && list(row("undo", "Take the last restore back", null, askToTakeBack)),
      note("A file that is damaged, or is no backup, changes nothing. Paired phones stay paired."),
    ),
  );
}
