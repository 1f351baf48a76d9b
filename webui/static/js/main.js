// Picks the screen from the address, and draws it whenever anything changes.

import { noteChange } from "./acting.js";
import { addSheetEntry } from "./back.js";
import { h, patch } from "./dom.js";
import { follow } from "./link.js";
import { loadArt } from "./parts/cards.js";
import { icon } from "./parts/controls.js";
import { forgetLoaded } from "./requests.js";
import { aimScreen } from "./screens/aim.js";
import { deckScreen } from "./screens/deck.js";
import { familyScreen } from "./screens/family.js";
import { guideScreen } from "./screens/guide.js";
import { gameScreen, historyScreen, roundScreen } from "./screens/history.js";
import { cardScreen, joinScreen, phonesScreen, removedNotice } from "./screens/join.js";
import { playsScreen, receiptScreen } from "./screens/review.js";
import { rulesScreen } from "./screens/rules.js";
import { seatScreen, settingsScreen } from "./screens/settings.js";
import { setupScreen } from "./screens/setup.js";
import { tableScreen, televisionScreen } from "./screens/table.js";
import { backupScreen, checkUpScreen } from "./screens/upkeep.js";
import { announce, soundNeedsTap, wakeSound } from "./sound.js";
import { app, choose, closeSheet, onRedraw, say } from "./state.js";
import { stayAwake } from "./voice/awake.js";
import { call, voiceNeedsTap, wakeVoice } from "./voice/caller.js";

// Each screen by its address, as in #history. `game` ones need an open game, and `paired` ones a phone that has joined.
const SCREENS = {
  tv: { draw: televisionScreen },
  guide: { draw: guideScreen },
  settings: { draw: settingsScreen },
  seat: { draw: seatScreen, game: true },
  rules: { draw: rulesScreen, game: true },
  plays: { draw: playsScreen, game: true, paired: true },
  receipt: { draw: receiptScreen, game: true, paired: true },
  new: { draw: setupScreen, paired: true },
  aim: { draw: aimScreen, paired: true },
  deck: { draw: deckScreen, paired: true },
  phones: { draw: phonesScreen, paired: true },
  card: { draw: cardScreen, paired: true },
  history: { draw: historyScreen, paired: true },
  family: { draw: familyScreen, paired: true },
  checkup: { draw: checkUpScreen, paired: true },
  backup: { draw: backupScreen, paired: true },
  game: { draw: gameScreen, paired: true },
  round: { draw: roundScreen, paired: true },
};

const root = document.getElementById("app");
const dialog = document.getElementById("sheet");
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function screen(name, details) {
  const { draw, game, paired } = SCREENS[name] ?? {};
  if (!app.view.paired && (paired || name === "join")) return joinScreen(...details);
  return draw && (app.view.game || !game) ? draw(...details.map(encodeURIComponent)) : tableScreen();
}

/** An invisible cover that swallows taps: all of them while a change is being sent, then a double tap's second. */
function shield() {
  if (app.sending) return h(".shield.whole");
  return app.shield && h(".shield", { "--x": `${app.shield.x}px`, "--y": `${app.shield.y}px` });
}

function paint() {
  const [name, ...details] = location.hash.slice(1).split("/");
  const { theme } = app.mine;
  document.documentElement.dataset.theme = theme === "auto" ? (prefersDark.matches ? "dark" : "light") : theme;
  document.documentElement.dataset.screen = name;
  document.documentElement.dataset.revision = app.view?.revision; // lets a script wait until the page has caught up
  const toast = app.toast && h(".toast", { role: "status" }, icon("warning"), app.toast);
  const cutOff =
    !app.online && h(".cut-off", { role: "status" }, icon("offline"), "Cut off from the table. Trying again…");
  const sheet = app.sheet?.draw();
  const onTop = [toast, shield()];
  patch(root, [cutOff, app.view && [removedNotice(), screen(name, details)], !sheet && onTop]);
  patch(dialog, sheet && [sheet, onTop]);
  if (sheet) addSheetEntry();
  if (sheet && !dialog.open) dialog.showModal();
  if (!sheet && dialog.open) dialog.close();
}

const callOf = (view) => view.alarm?.id ?? view.question?.key ?? view.pot_question?.count ?? view.game?.headline;

function drawAttention({ alarm, question }) {
  const atTable = root.querySelector(".live");
  if (atTable) scrollTo(0, 0);
  if (atTable && !app.sheet) return;
  if (alarm) say(`${alarm.player}: ${alarm.why}`);
  else if (question) say("The referee has a question, at the table.");
}

function tellOfChange(before, { latest, game, paired }) {
  const hasRedoLine = paired && latest.can_redo && root.querySelector(".live ~ .dock");
  if (game?.id !== before.game?.id) {
    if (app.sheet && !app.sending) say(game ? "Another game is on the table now." : "That game has been deleted.");
  } else if (app.sheet && !app.sending) say(`Meanwhile: ${latest.text}.`);
  else if (latest.is_reversal && !hasRedoLine) say(`${latest.text}.`);
}

function receive(view) {
  const before = app.view;
  app.view = view;
  if (view.paired && !app.mine.wasPaired) choose({ wasPaired: true });
  if (before) {
    if (view.revision !== before.revision) {
      noteChange(before.revision);
      tellOfChange(before, view);
    }
    if (view.paired !== before.paired || view.game?.id !== before.game?.id) app.sheet = null;
    if (callOf(view) && callOf(view) !== callOf(before)) drawAttention(view);
    announce(before, view);
    call(before, view);
  }
  stayAwake();
  paint();
}

dialog.addEventListener("cancel", closeSheet);
dialog.addEventListener("click", (event) => event.target === dialog && closeSheet());
addEventListener("hashchange", () => {
  forgetLoaded();
  scrollTo(0, 0);
});
addEventListener("click", () => {
  const wasWaiting = soundNeedsTap() || voiceNeedsTap();
  wakeSound();
  wakeVoice();
  stayAwake();
  if (wasWaiting) paint();
});
document.addEventListener("visibilitychange", stayAwake);
prefersDark.addEventListener("change", paint);
loadArt();
onRedraw(paint);
follow(receive);
paint();
