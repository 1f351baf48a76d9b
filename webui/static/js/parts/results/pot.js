// The count of the pot: a quiet tick where it agrees with the ledger, and one question where it does not.

import { amend } from "../../acting.js";
import { h } from "../../dom.js";
import * as lines from "../../lines.js";
import { photoButton } from "../../photos.js";
import { send } from "../../requests.js";
import { checkRings, closeUp, ringed } from "../../sheets/rings.js";
import { app, redraw, say, setting } from "../../state.js";
import { pictureAddress } from "../table/camera.js";
import { button, icon, list, note, plural, row, section } from "../controls.js";

const COUNTING_MS = 15000;
const NO_CHIPS = "No chips are in view. Pour the pot out flat, and try again.";
const asked = { until: 0, before: null }; // the table answers with a new picture, some seconds later

let photoAddress = null;

const camerasCount = () => app.view.chip_count && { ...app.view.chip_count, src: pictureAddress(app.view.chip_count.picture) };

function score({ number, ledger_pot: ledger, counted_pot: counted }, count) {
  const wanted = count === ledger ? null : count;
  if (wanted !== counted) return amend(number, lines.pot(wanted));
  return app.view.chip_count ? send("SettleCount") : true;
}

const check = (receipt, seen) => checkRings(seen, receipt.ledger_pot, (count) => score(receipt, count));

export const potDifference = ({ count, sure, ledger }) =>
  `The camera ${sure ? "counts" : "sees about"} ${count}, but the ledger says ${ledger}.`;

/** A big screen has no `receipt`, and so no buttons. One that has not joined has no picture either. */
export function potQuestion(receipt) {
  const question = app.view.pot_question;
  if (!question) return null;
  const { count, sure, ledger } = question;
  const seen = camerasCount();
  return h(
    "section.call.pot",
    { role: "status", key: "pot" },
    h("h2", icon("ask"), "The pot"),
    seen && ringed(seen, seen.marks, closeUp(seen, seen.marks)),
    h("p", `${potDifference(question)} Which should score?`),
    !sure && h("small", "Or spread the chips out, all in view, and it counts again."),
    receipt
      ? h(
          ".pair.filled",
          button(`Ledger: ${ledger}`, () => score(receipt, ledger)),
          button(`Camera: ${count}`, () => score(receipt, count)),
          button("Check the rings", () => check(receipt, seen)),
        )
      : h("p.where", "Answer on a phone"),
  );
}

function countButton(seen) {
  const count = async () => {
    if (!(await send("CountChips"))) return;
    setting(asked, { until: performance.now() + COUNTING_MS, before: seen?.picture })();
    setTimeout(redraw, COUNTING_MS);
  };
  const counting = performance.now() < asked.until && seen?.picture === asked.before;
  return button(counting ? "Counting…" : seen ? "Count again" : "Count now", count, { symbol: "camera" });
}

function fromPhoto(receipt) {
  return photoButton("Use a photo", "chips", (seen, photo) => {
    if (!seen.count) return say(NO_CHIPS);
    URL.revokeObjectURL(photoAddress);
    photoAddress = URL.createObjectURL(photo);
    // The pot is all the chips, however scattered, unless a purse has got into the photo too.
    const gap = (marks) => Math.abs(marks.length - receipt.ledger_pot);
    const [marks] = [seen.marks, ...seen.heaps].sort((a, b) => gap(a) - gap(b));
    check(receipt, { ...seen, marks, src: photoAddress });
  });
}

function verdict(receipt, seen, filmed) {
  const { ledger_pot: ledger, counted_pot: counted } = receipt;
  if (counted !== null) {
    const detail = `The count of ${counted} scores now`;
    return list(row("receipt", `Go by the ledger's ${ledger}`, detail, () => score(receipt, ledger)));
  }
  if (seen?.count === ledger) {
    return list(row("tick", `${plural(ledger, "chip")} counted`, "Just as the ledger says", () => check(receipt, seen)));
  }
  if (seen && !seen.count) return note(NO_CHIPS);
  if (seen?.settled) return note(`The ledger's ${ledger} scores.`);
  const how = filmed ? "Pour it out flat under the camera, and it is counted." : "To check it, pour it out flat.";
  return !seen && note(`The ledger says ${plural(ledger, "chip")}. ${how}`);
}

export function potCount(receipt) {
  const filmed = app.view.camera.status !== "none";
  const seen = camerasCount();
  const agreed = seen?.count === receipt.ledger_pot && receipt.counted_pot === null;
  return section(
    "The pot",
    verdict(receipt, seen, filmed),
    !agreed && h(".pair.filled", filmed && countButton(seen), fromPhoto(receipt)),
  );
}
