// Looking back over this game: every recent play, and each round's receipt.

import { h } from "../dom.js";
import { button, list, note, page, section } from "../parts/controls.js";
import { missingHands, receiptBody } from "../parts/results/receipt.js";
import { stepRow } from "../parts/steps.js";
import { load } from "../requests.js";
import { correctStep } from "../sheets/correcting.js";
import { app } from "../state.js";

export function playsScreen() {
  const steps = load("/ui/steps") ?? [];
  const rounds = [...new Set(steps.map((step) => step.round))];
  const rows = (round) => steps.filter((step) => step.round === round).map((step) => stepRow(step, correctStep));
  return page(
    "Every play",
    "#",
    note("The newest is first. Tap one to put it right."),
    rounds.map((round) => section(round ? `Round ${round}` : "Before the deal", list(rows(round)))),
  );
}

export function receiptScreen(asked) {
  const latest = app.view.game.round;
  const number = Math.min(Math.max(1, parseInt(asked) || latest), latest);
  const receipt = load(`/ui/receipts/${number}`);
  return page(
    receipt?.outcome ?? "Receipt",
    "#",
    receipt?.statements && [missingHands(receipt), receiptBody(receipt)],
    h(
      ".pair.filled",
      number > 1 && button(`Round ${number - 1}`, `#receipt/${number - 1}`, { symbol: "left" }),
      number < latest && button(`Round ${number + 1}`, `#receipt/${number + 1}`, { symbol: "right" }),
    ),
  );
}
