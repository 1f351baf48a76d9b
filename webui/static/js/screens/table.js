// The live table, on a phone and on a big screen.

import { h } from "../dom.js";
import { alarmCall, noticeLine, questionCall, questionWaiting } from "../parts/table/calls.js";
import { cameraPanel } from "../parts/table/camera.js";
import { card } from "../parts/cards.js";
import * as ui from "../parts/controls.js";
import { dock } from "../parts/table/dock.js";
import { felt, quarterTurns } from "../parts/table/felt.js";
import { finish } from "../parts/results/finish.js";
import { potQuestion } from "../parts/results/pot.js";
import { missingHands, receiptBody } from "../parts/results/receipt.js";
import { scoreboard } from "../parts/table/scoreboard.js";
import { feltFrame, seats } from "../parts/table/seats.js";
import { stepRow } from "../parts/steps.js";
import { load } from "../requests.js";
import { correctStep } from "../sheets/correcting.js";
import { mainMenu } from "../sheets/menus.js";
import { pileSheet } from "../sheets/pile.js";
import { playerSheet } from "../sheets/players.js";
import { enterResult } from "../sheets/result.js";
import { enterDeal } from "../sheets/rounds.js";
import { soundNeedsTap } from "../sound.js";
import { app } from "../state.js";
import { voiceNeedsTap } from "../voice/caller.js";
import { aiming } from "./aim.js";

const CAMERA_WORDS = { starting: "Starting", watching: "Watching", lost: "No camera" };

function topBar(television) {
  const { game, camera, paired } = app.view;
  const words = camera.thinking ? "Looking" : CAMERA_WORDS[camera.status];
  const status = [{ class: camera.status }, ui.icon("camera"), words];
  return h(
    "header.bar.top",
    h("h1", ui.icon("crown"), game?.round ? `Round ${game.round}` : "Kings Referee"),
    words && (paired && !television ? ui.pressable(".status", "#aim", ...status) : h("span.status", ...status)),
    television ? ui.iconButton("close", "Leave the big screen", "#") : ui.iconButton("menu", "Menu", mainMenu),
  );
}

function welcome() {
  const { paired, notices } = app.view;
  return h(
    "main.page.welcome",
    notices.map((notice) => noticeLine(notice, paired)),
    h(
      ".result",
      h(
        ".fan",
        { "aria-hidden": true },
        ["KS", "QH", "JC", "10D"].map((code) => card(code)),
      ),
      h("h2", "Kings in the Corner"),
      h("p", "You play. The referee keeps the score."),
    ),
    ui.button(paired ? "Start a game" : "Join the table", paired ? "#new" : "#join", { look: "primary big" }),
    ui.button("How to play", "#guide", { look: "quiet" }),
  );
}

function advice({ stock, drawn, options, recent }) {
  if (recent[0]?.pays.length) return h("small.pays", recent[0].pays.join(" "));
  if (!stock) return "The stock is gone: play or pass";
  if (options.draw === "end") return "Play your cards, then draw one";
  return drawn ? "Now play your cards" : "Draw a card, then play";
}

function banner(game) {
  const line = (badge, title, detail) =>
    h(
      ".banner",
      { "aria-live": "polite" },
      badge,
      h(".words", h("h2", title), detail.tag ? detail : h("small", detail)),
    );
  const medal = (symbol) => h("span.medal", ui.icon(symbol));
  const watching = app.view.camera.status === "watching";
  if (app.view.paused) return line(medal("pause"), "Paused", "The referee is not judging");
  if (game.turn) {
    return line(
      ui.avatar(game.turn),
      game.turn === app.mine.seat ? "Your turn" : [h("bdi", game.turn), "'s turn"],
      advice(game),
    );
  }
  if (game.phase === "hands") {
    const how = watching ? "Lay them face up under the camera, or pick them here" : "The score needs them";
    return line(medal("cards"), "Show your cards", how);
  }
  if (game.phase === "over") return null;
  const detail = ["Seven cards each, and four face up.", game.share_out].join(" ");
  return line(ui.avatar(game.dealer), [h("bdi", game.dealer), game.round ? " deals next" : " deals"], detail);
}

const twoWays = () =>
  ui.section(
    "Two ways to play",
    ui.list(
      ui.row("receipt", "Just keep the score", "Play a round, then tap here. The page does the sums.", enterResult),
      ui.row("cards", "Follow every card", "Tap in the four cards, then each play. The page checks the rules.", enterDeal),
    ),
  );

/** Any tap will do, so the button needs no handler. */
const tapForSound = () =>
  (soundNeedsTap() || voiceNeedsTap()) && ui.button("Tap to switch the sound on", () => {}, { symbol: "sound" });

function stage(game, controls) {
  if (game.phase === "over") return finish(game, controls);
  if (game.headline) {
    return h(
      ".result",
      { role: "status" },
      h("span.medal", ui.icon("crown")),
      h("h2", game.headline),
      game.to_pay.length > 0 &&
        h(
          "ul.wrap",
          game.to_pay.map((text) => h("li", text)),
        ),
    );
  }
  const { status, simulated } = app.view.camera;
  if (controls && game.phase === "deal" && status !== "none" && !simulated) return aiming();
  if (controls && game.phase === "deal" && status === "none") return twoWays();
  const hints = game.turn && (app.mine.hints || app.view.gentle);
  return felt(game, {
    alarm: app.view.alarm,
    fits: hints && !game.must_draw && game.fits,
    marked: hints && game.must_draw ? ["stock"] : [],
    seats: seats(feltFrame(quarterTurns()), controls),
    tap: controls && game.round > 0 && pileSheet,
  });
}

function lastPlays({ recent }, controls) {
  const rows = recent.map((step) => stepRow(step, controls && correctStep));
  const all = controls && ui.row("more", "Every play", null, "#plays");
  return rows.length > 0 && h("section.recent", { "aria-label": "The last plays" }, ui.list(rows, all));
}

function live(controls) {
  const { game, alarm, question, asking, notices, paired, camera } = app.view;
  const filmed = paired && camera.status !== "none" && (camera.simulated || app.mine.camera);
  const receipt = controls && game.round > 0 && !game.turn && load(`/ui/receipts/${game.round}`);
  const heading = !alarm && !asking && banner(game);
  const calls = [
    alarm && alarmCall(alarm, controls),
    question ? questionCall(question, controls) : asking && questionWaiting(),
    receipt?.statements && [missingHands(receipt), potQuestion(receipt)],
    !controls && potQuestion(),
    tapForSound(),
  ];
  return h(
    "main.live",
    { class: filmed && "filmed" },
    stage(game, controls),
    h(
      ".side",
      h(".stack.lead", !game.headline && heading, calls),
      h(
        ".stack",
        notices.map((notice) => noticeLine(notice, controls)),
      ),
      scoreboard(game, controls && playerSheet),
      game.headline && heading,
      !filmed && details(game, receipt, controls),
    ),
    filmed && h(".side", cameraPanel(controls), details(game, receipt, controls)),
  );
}

const details = (game, receipt, controls) => (receipt?.statements ? receiptBody(receipt) : lastPlays(game, controls));

export const tableScreen = () => [topBar(false), app.view.game ? [live(app.view.paired), dock()] : welcome()];

export const televisionScreen = () => [topBar(true), app.view.game ? live(false) : welcome()];
