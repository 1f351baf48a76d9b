// A round's receipt: every chip and point, and a way to waive each penalty.

import { amend } from "../../acting.js";
import { h } from "../../dom.js";
import * as lines from "../../lines.js";
import { changeResult, showHands } from "../../sheets/rounds.js";
import { app } from "../../state.js";
import { pictureAddress } from "../table/camera.js";
import { index } from "../cards.js";
import { avatar, button, chips, list, plural, row, section } from "../controls.js";
import { potCount } from "./pot.js";
import { story } from "./story.js";

const signed = (count) => chips(count > 0 ? `+${count}` : count);
const item = (text, amount) => h(".item", h("span.said", text), amount);

function fineItem(fine, round) {
  return h(
    ".item",
    { class: [fine.waived && "waived", fine.inferred && !fine.waived && "inferred"] },
    h("span.said", fine.text, fine.inferred && " (worked out, not seen)"),
    fine.waived && h("span.badge", "waived"),
    fine.waivable && fine.chips > 0 && button("Waive", () => amend(round, lines.waive(fine)), { look: "quiet" }),
    fine.chips > 0 && signed(-fine.chips),
    fine.picture && h("img.evidence", { src: pictureAddress(fine.picture), alt: "The table at that moment" }),
  );
}

function statement({ name, points, reason, hand, deduced, notes, fines, share, ante, takings, purse }, receipt) {
  const heading = h(
    ".row",
    avatar(name),
    h("span.words", h("b", h("bdi", name)), reason && h("small", reason)),
    receipt.settled && h("span.score", { class: !points && "nil" }, points ? `+${points}` : 0),
  );
  return h(
    ".statement",
    heading,
    hand.length > 0 && h(".item", h(".wrap", deduced ? "Must have held" : "Held", hand.map(index))),
    share !== null && [item("Started with", chips(share)), ante > 0 && item("Ante", signed(-ante))],
    fines.map((fine) => fineItem(fine, receipt.number)),
    notes.map((text) => item(text)),
    takings > 0 && item("Took the pot", signed(takings)),
    purse !== null && h(".item.total", h("span.said", purse < 0 ? "Owes" : "Now has"), chips(Math.abs(purse))),
  );
}

export function missingHands(receipt) {
  const ask = ({ name, cards_left: count }) =>
    row(avatar(name), `Pick ${name}'s ${plural(count, "card")}`, null, () => showHands(receipt, [name]));
  const missing = receipt.statements.filter(({ name }) => receipt.waiting_for.includes(name));
  return missing.length > 0 && list(missing.map(ask));
}

function scoreByTheRules({ number, overruled }) {
  const points = overruled.filter(([, count]) => count).map((pair) => pair.join(" "));
  const detail = `They give ${points.join(", ") || "no points"}`;
  return row("book", "Score by the rules instead", detail, () => amend(number, lines.score("rescore", overruled)));
}

export function receiptBody(receipt) {
  const { game } = app.view;
  const countable = receipt.ledger_pot !== null && receipt.number === game.round;
  const mayShow = receipt.settled && receipt.may_show.length > 0;
  const shown = receipt.statements.filter(({ hand, deduced }) => hand.length && !deduced);
  return [
    countable && potCount(receipt),
    story(receipt.story),
    section(
      `Round ${receipt.number}'s receipt`,
      list(
        receipt.statements.map((each) => statement(each, receipt)),
        receipt.left_in_pot > 0 && h(".item.total.pot", h("span.said", "In the pot"), chips(receipt.left_in_pot)),
      ),
    ),
    list(
      mayShow &&
        row("crown", "Check for kings held back", "Everyone shows, or nobody", () =>
          showHands(receipt, receipt.may_show),
        ),
      shown.map(({ name }) => row("cards", `Correct ${name}'s cards`, null, () => showHands(receipt, [name]))),
      receipt.overruled && scoreByTheRules(receipt),
      receipt.settled && row("pencil", "Change the points", null, () => changeResult(receipt)),
    ),
  ];
}
