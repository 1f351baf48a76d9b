// What the referee has to say: an alarm, a question, and amber notices.

import { answer, replace, tell } from "../../acting.js";
import { h } from "../../dom.js";
import * as lines from "../../lines.js";
import { send } from "../../requests.js";
import { correctStep } from "../../sheets/correcting.js";
import { correctCard } from "../../sheets/pile.js";
import { app } from "../../state.js";
import { pictureAddress } from "./camera.js";
import { index } from "../cards.js";
import { button, icon, iconButton } from "../controls.js";
import { pileName } from "./felt.js";

const MOST_FITS_SHOWN = 4;
const SYMBOLS = { camera_lost: "camera" };

function whatFits({ pile, needs }) {
  const fits = app.view.game.fits[pile];
  if (!needs) return null;
  if (!fits.length) return h(".wrap", "Nothing fits there now");
  return h(".wrap", "What fits there:", fits.length > MOST_FITS_SHOWN ? ` ${needs}` : fits.map(index));
}

function misread({ step }) {
  if (step.kind === "Move") return correctStep(step, () => correctCard(step.source, 0));
  const under = app.view.game.piles[step.pile].length - 1;
  correctStep(step, under >= 0 && (() => correctCard(step.pile, under)));
}

/** The card stays where it lies, with no foul and no fine. */
function wasFine({ step }) {
  const standing = { ...step, stands: true };
  replace(step.id, step.kind === "Move" ? lines.move(step.source, step.pile, standing) : lines.play(standing));
}

export function alarmCall(alarm, controls) {
  const { gentle } = app.view;
  return h(
    "section.call",
    { role: "alert", key: alarm.id, class: !gentle && "loud" },
    h(
      "h2",
      icon(gentle ? "bulb" : "stop"),
      h("span", gentle ? "Nearly, " : "Not there, ", h("bdi", alarm.player), "!"),
    ),
    h(".wrap", index(alarm.card), ` on the ${pileName(alarm.pile)} pile`),
    h("p", alarm.why),
    whatFits(alarm),
    controls &&
      h(
        ".pair",
        button("Taken back", () => tell("takeback")),
        button("Let it stand", () => tell("allow")),
        button("You misread it", () => misread(alarm)),
        button("That was fine", () => wasFine(alarm)),
      ),
  );
}

/** The best guess comes first. But numbers are looked for in their own order. */
const inOrder = (choices) =>
  [...choices.entries()].sort(([, one], [, other]) => (choices.every((label) => /^\d+$/.test(label)) ? one - other : 0));

export const questionCall = ({ key, text, choices, picture }, controls) =>
  h(
    "section.call",
    { role: "status", key },
    h("h2", icon("ask"), "The referee asks"),
    picture && h("img.evidence", { src: pictureAddress(picture), alt: "The part of the table that it asks about" }),
    h("p", text),
    controls &&
      h(
        ".choices",
        { "--letters": Math.max(...choices.map((label) => label.length)) },
        inOrder(choices).map(([choice, label]) => button(label, () => answer(key, choice))),
      ),
    !controls && h("p.where", "Answer on a phone"),
  );

/** All that a screen which is not paired may know of a question. */
export const questionWaiting = () =>
  h("section.call", { role: "status" }, h("h2", icon("ask"), "The referee has a question"), h("p.where", "Answer on a phone"));

function noticeButton({ key, reason, step, player, choice }) {
  if (choice) return button(choice, () => answer(key, 0));
  const play = reason === "out_of_turn" && player && app.view.game?.recent.find(({ id }) => id === step);
  return play && button(`That was ${player}'s own card`, () => replace(step, lines.play({ ...play, by: player })));
}

export const noticeLine = (notice, controls) =>
  h(
    ".notice",
    { role: "status", key: notice.key },
    icon(SYMBOLS[notice.reason] ?? "warning"),
    h("p", notice.text),
    controls && notice.dismissible && iconButton("close", "Dismiss", () => send("Dismiss", { key: notice.key })),
    controls && noticeButton(notice),
  );
