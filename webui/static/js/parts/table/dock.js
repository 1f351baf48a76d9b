// The buttons under the thumb. The big one is always the likeliest next thing.

import { act, tell } from "../../acting.js";
import { h } from "../../dom.js";
import { fixMenu, moreMenu, pause } from "../../sheets/menus.js";
import { enterResult } from "../../sheets/result.js";
import { enterDeal, enterPoints } from "../../sheets/rounds.js";
import { app } from "../../state.js";
import { button, icon, pressable } from "../controls.js";

const primary = (label, action) => button(label, action, { look: "primary" });
const tool = (symbol, label, action, disabled) => pressable(".tool", action, { disabled }, icon(symbol), label);

function turnButton({ stock, drawn, played, options }) {
  // While the camera follows the game, nobody needs this button, so it is drawn small among the others.
  const offer = app.view.camera.status === "watching" ? (label, action) => tool("arrow", label, action) : primary;
  if (!stock || drawn) return offer(played ? "End turn" : "Pass", () => tell("end"));
  if (options.draw === "start") return offer("Draw", () => tell("draw"));
  return offer(played ? "Draw, end turn" : "Pass and draw", () => tell("draw"));
}

function nextThing(game) {
  if (app.view.paused) return primary("Play on", () => pause(false));
  if (game.turn) return turnButton(game);
  if (game.phase === "over") return primary("Play again", "#new");
  if (game.phase === "hands") return button("Enter the points", enterPoints);
  if (app.view.camera.status === "watching") return button("Type the deal", enterDeal);
  return [button("Result", enterResult), primary("Deal", enterDeal)];
}

const redoLine = (text) =>
  h(
    "aside.undone",
    h("p", { role: "status" }, text),
    button("Redo", () => act("Redo"), { symbol: "redo" }),
  );

export function dock() {
  const { game, paired, latest } = app.view;
  const tools = [
    tool("undo", "Undo", () => act("Undo"), !latest.can_undo),
    tool("pencil", "Fix", fixMenu, !game.round),
    tool("more", "More", moreMenu),
  ];
  return h(
    "footer.dock",
    paired && latest.can_redo && redoLine(latest.text),
    h("div", paired ? [tools, nextThing(game)] : button("Join to play", "#join", { symbol: "phone" })),
  );
}
