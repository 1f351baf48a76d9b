// The three menus: put something right, other things that happen in a game, and the rest of the product.

import { act, tell } from "../acting.js";
import * as lines from "../lines.js";
import { confirm, list, people, row, section, sheet } from "../parts/controls.js";
import { send, thenClose } from "../requests.js";
import { openSheet, shown } from "../state.js";
import { pickPile } from "./correcting.js";
import { pileSheet } from "./pile.js";
import { askToLeave, askWho, callFoul, dealtIn, playerSheet, seatNewcomer } from "./players.js";
import { enterResult } from "./result.js";
import { countStock, enterDeal, enterPoints } from "./rounds.js";

const MOST_PLAYERS = 6;
const FEWEST_PLAYERS = 2;

const reopen = () => act("Reopen");

export const fixMenu = () =>
  openSheet(() => {
    const { turn, round } = shown().game;
    return sheet(
      "Put something right",
      list(
        row("pencil", "A card was misread", "Or any other play is wrong", "#plays"),
        row("cards", "Cards in hand", null, askWho("Whose hand?", playerSheet, dealtIn())),
        row("crown", "A pile", null, () => pickPile("Which pile?", pileSheet)),
        turn &&
          shown().camera.status === "watching" &&
          row("camera", "Read the table again", "Takes the piles as they lie", () => thenClose(send("ReadTableAgain"))),
        turn && row("minus", "The stock", null, countStock),
        row("receipt", "A penalty or a score", null, `#receipt/${round}`),
        (!turn || round > 1) &&
          row("undo", turn ? "The last round was not over" : "The round is not over", null, reopen),
      ),
      turn &&
        section(
          "Whose turn is it?",
          people((name) => tell(lines.turn(name)), dealtIn()),
        ),
    );
  });

function duringPlay({ stock, drawn }) {
  const blocked = confirm("Nobody can play?", "The round ends here, with no hand empty.", "End the round", () =>
    tell("blocked"),
  );
  return list(
    stock > 0 && !drawn && row("arrow", "End the turn without a draw", null, () => tell("end")),
    row("flag", "Call a foul", null, askWho("Who was it?", callFoul, dealtIn())),
    row("stop", "Nobody can play", null, blocked),
    row("turn", "Deal again", "This round will not count", enterDeal),
  );
}

export const pause = (paused) => thenClose(send("Pause", { paused }));

export const moreMenu = () =>
  openSheet(() => {
    const { game, paused } = shown();
    return sheet(
      "At the table",
      game.turn && duringPlay(game),
      list(
        game.phase !== "over" &&
          row("receipt", "Enter a round's result", "With no plays to tap", game.phase === "hands" ? enterPoints : enterResult),
        row(paused ? "play" : "pause", paused ? "Play on" : "Pause", null, () => pause(!paused)),
        game.players.length < MOST_PLAYERS && row("plus", "Someone joins", null, () => seatNewcomer()),
        game.players.length > FEWEST_PLAYERS &&
          row("minus", "Someone leaves", null, askWho("Who is leaving?", askToLeave)),
      ),
    );
  });

export const mainMenu = () =>
  openSheet(() => {
    const { game, paired, camera } = shown();
    const filmed = camera.status !== "none";
    return sheet(
      "Kings Referee",
      list(
        paired
          ? [row("plus", "New game", null, "#new"), row("phone", "Invite a phone", null, "#phones")]
          : row("phone", "Join the table", "To play, and not just watch", "#join"),
        game && row("person", "Where I sit", null, "#seat"),
        row("screen", "Big screen", null, "#tv"),
        paired && row("chart", "History", null, "#history"),
      ),
      list(
        row("bulb", "How to play", null, "#guide"),
        game && row("book", "House rules", null, "#rules"),
        paired &&
          filmed && [row("camera", "Aim the camera", null, "#aim"), row("cards", "Learn this deck", null, "#deck")],
        row("sliders", "Settings", null, "#settings"),
        paired && [row("tick", "Check-up", null, "#checkup"), row("download", "Backup", null, "#backup")],
      ),
    );
  });
