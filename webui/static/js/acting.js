// Sends changes to the game. Each is applied once, only if the game is still as the player saw it, and only after the
// player has agreed to any consequence.

import { h } from "./dom.js";
import { caughtUp } from "./link.js";
import { button, sheet } from "./parts/controls.js";
import { newRequestId, request } from "./requests.js";
import { app, closeSheet, openSheet, REACTION_MS, redraw, say, shieldLastTap } from "./state.js";

// These mean "the latest", so after another change they would hit something else.
const RELATIVE_COMMANDS = ["Undo", "Redo", "Reopen"];
const GO_AHEAD = { Undo: "Undo it", Redo: "Redo it", Reopen: "Go back" };

let lastChange = { at: -Infinity, from: 0 };
let ownRevision = null;

export const noteChange = (from) => (lastChange = { at: performance.now(), from });

/** The revision that the player was looking at. Just after someone else's change, that is still the one before it. */
function revisionSeen() {
  if (app.sheet) return app.sheet.view.revision;
  const tooSoon = app.view.revision !== ownRevision && performance.now() - lastChange.at < REACTION_MS;
  return tooSoon ? lastChange.from : app.view.revision;
}

/** A command that is sent again from the same sheet, as after a lost reply, keeps its id and so is applied once. */
function requestIdOf(command) {
  const ids = app.sheet?.requestIds ?? new Map();
  const text = JSON.stringify(command);
  if (!ids.has(text)) ids.set(text, newRequestId());
  return ids.get(text);
}

function ask(title, sentences, ...buttons) {
  const said = sentences.map((text) => h("li", text));
  openSheet(() => sheet(title, h("ul.sentences", said), h(".pair.filled", buttons)));
}

function explainRefusal(order, { message, answer = {} }) {
  const { consequences, since, revision } = answer;
  const again = (changes) => () => submit({ ...order, ...changes });
  if (consequences) {
    const goAhead = button(GO_AHEAD[order.command.do] ?? "Change it", again({ agreed: consequences }), {
      look: "danger",
    });
    ask("Are you sure?", consequences, button("Cancel", closeSheet), goAhead);
  } else if (since?.length && app.sheet) {
    const asWell = !RELATIVE_COMMANDS.includes(order.command.do) && button("Do mine too", again({ revision }));
    ask("The table has moved on", since, asWell, button("Leave it", closeSheet, { look: "primary" }));
  } else {
    say(message);
  }
}

/** Other taps are ignored until the page shows the result, since they would be meant for the game as it was. */
async function submit(order) {
  if (app.sending) return false;
  const from = app.sheet;
  app.sending = true;
  redraw();
  try {
    ownRevision = (await request("/ui/do", { ...order, request_id: requestIdOf(order.command) })).revision;
    await caughtUp(ownRevision);
    if (from && app.sheet === from) closeSheet();
    return true;
  } catch (error) {
    explainRefusal(order, error);
    return false;
  } finally {
    app.sending = false;
    shieldLastTap();
    redraw();
  }
}

/** Resolves to whether the table accepted the command. The sheet that sent it then closes. */
export const act = (name, fields = {}, revision = revisionSeen()) =>
  submit({ command: { do: name, ...fields }, revision });

export const tell = (...lines) => act("Tell", { lines });
export const replace = (step, ...lines) => act("Replace", { step, lines });
export const insert = (step, ...lines) => act("Insert", { step, lines });

/** Adds lines at the end of a round, even if another has been dealt since. */
export const amend = (round, ...lines) => act("Amend", { round, lines });

/** A question has a key of its own, so its answer holds whatever else has happened. */
export const answer = (key, choice) => act("Answer", { key, choice }, null);
