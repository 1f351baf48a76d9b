// Past games, one game's story, and stepping through a round.

import { h } from "../dom.js";
import { chart } from "../parts/results/chart.js";
import * as ui from "../parts/controls.js";
import { felt } from "../parts/table/felt.js";
import { stepRow } from "../parts/steps.js";
import { story } from "../parts/results/story.js";
import { download, forgetLoaded, load, send } from "../requests.js";
import { app, go, redraw, setting } from "../state.js";

const GAMES_PER_PAGE = 30;
const DAY = { weekday: "short", day: "numeric", month: "short", year: "numeric" };
const listed = { most: GAMES_PER_PAGE };

const day = (seconds) => new Date(seconds * 1000).toLocaleDateString(undefined, DAY);
const isOpen = (id) => id === String(app.view.game?.id);
const stampOf = (id) => isOpen(id) && app.view.revision; // only the open game changes
const outcome = (winners) => (winners.length ? `${winners.join(" and ")} won` : "Not finished");

function standing(name, arrivals, detail, figure, part) {
  return h(
    ".row.player",
    { class: ui.colourOf(name, arrivals) },
    ui.avatar(name, arrivals),
    h("span.words", h("span.who", h("b", h("bdi", name)), h("small", detail)), h("span.race", { "--part": part })),
    h("span.score", figure),
  );
}

function gameRow({ id, started, scores, winners, left, damaged }) {
  if (damaged) {
    const detail = "Its plays can no longer be read. Deleting it takes it out of the history.";
    const askToErase = ui.confirm("Delete this damaged game?", detail, "Delete", () => erase(id));
    return ui.row("warning", "A damaged game", started > 0 && day(started), askToErase);
  }
  if (!scores.length) return ui.row("warning", "A damaged game", null, `#game/${id}`);
  const title = id === app.view.game?.id && !winners.length ? "Being played" : outcome(winners);
  const totals = scores.map(([name, score]) => `${name} ${score}${left.includes(name) ? " (left)" : ""}`).join(" · ");
  return ui.row(winners.length ? "cup" : "cards", title, [totals, h("br"), day(started)], `#game/${id}`);
}

export function historyScreen() {
  const { games, players } = load("/ui/history") ?? {};
  if (!games?.length) {
    const empty = h(
      ".hero",
      h("span.medal", ui.icon("cup")),
      h("h2", "No games yet"),
      h("p", "Each one is kept here."),
    );
    return ui.page("History", "#", games && empty);
  }
  const tally = ({ name, wins, played }) =>
    standing(name, [], `of ${ui.plural(played, "game")}`, wins, wins / (players[0].wins || 1));
  return ui.page(
    "History",
    "#",
    players.length > 0 && ui.section("Wins", ui.list(players.map(tally), ui.row("chart", "The family's table", "Streaks, best rounds and comebacks", "#family"))),
    ui.section("Games", ui.list(games.slice(0, listed.most).map(gameRow))),
    games.length > listed.most && ui.button("Older games", setting(listed, { most: listed.most + GAMES_PER_PAGE })),
    ui.button("Download all as CSV", download("/ui/history.csv"), { symbol: "download" }),
  );
}

async function erase(id) {
  go("history");
  if (await send("DeleteGame", { game: Number(id) })) forgetLoaded();
}

function askToResume(id) {
  const resume = async () => (await send("ResumeGame", { game: Number(id) })) && go("");
  const detail = `It comes back as you left it.${app.view.game ? " The game on the table goes into the history." : ""}`;
  return ui.confirm("Go back to this game?", detail, "Go back", resume);
}

export function gameScreen(id) {
  const game = load(`/ui/games/${id}`, stampOf(id));
  if (!game) return ui.page("A game", "#history");
  const names = game.scores.map(([name]) => name);
  const best = Math.max(1, ...game.scores.map(([, score]) => score));
  const scoreRow = ([name, score]) =>
    standing(name, game.arrivals, game.left.includes(name) && "left", score, score / best);
  const roundRow = ({ number, outcome }) => ui.row("play", `Round ${number}`, outcome, `#round/${id}/${number}`);
  return ui.page(
    outcome(game.winners),
    "#history",
    ui.list(game.scores.map(scoreRow)),
    !isOpen(id) && ui.button("Go back to this game", askToResume(id), { symbol: "undo" }),
    game.totals.length > 0 && ui.section("The score by round", ui.list(chart(names, game.totals, game.arrivals))),
    game.rounds.length > 0 && ui.section("Step through a round", ui.list(game.rounds.map(roundRow))),
    h(
      ".pair",
      ui.button("Record", download(`/ui/games/${id}/record`), { symbol: "download" }),
      ui.button("CSV", download(`/ui/games/${id}/scores.csv`), { symbol: "download" }),
    ),
    ui.button(
      "Delete this game",
      ui.confirm("Delete this game?", "It cannot be brought back.", "Delete", () => erase(id)),
      {
        look: "quiet",
        symbol: "bin",
      },
    ),
  );
}

const cursor = { path: null, at: 0 };

export function roundScreen(id, number) {
  const path = `/ui/games/${id}/rounds/${number}`;
  if (cursor.path !== path) Object.assign(cursor, { path, at: 0 });
  const round = load(path, stampOf(id));
  if (!round) return ui.page("A round", `#game/${id}`);
  const last = round.frames.length - 1;
  const at = Math.min(cursor.at, last);
  const frame = round.frames[at];
  const slide = (event) => {
    cursor.at = Number(event.target.value);
    redraw();
  };
  return ui.page(
    `Round ${number}`,
    `#game/${id}`,
    felt(frame, { marked: [frame.step.pile], quarterTurns: 0 }),
    h(".list", { "aria-live": "polite" }, stepRow(frame.step, null, round.arrivals)),
    h(
      ".scrubber",
      ui.iconButton("left", "Step back", setting(cursor, { at: at - 1 }), { disabled: at === 0 }),
      h("input", { type: "range", "aria-label": "Step", min: 0, max: last, value: String(at), oninput: slide }),
      ui.iconButton("right", "Step forward", setting(cursor, { at: at + 1 }), { disabled: at === last }),
    ),
    story(round.story, round.arrivals),
  );
}
