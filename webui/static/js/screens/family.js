// The family's table: each person's wins, streak, best round and biggest comeback, for all time or one year.

import { h } from "../dom.js";
import { avatar, list, note, page, plural, segments } from "../parts/controls.js";
import { load } from "../requests.js";
import { setting } from "../state.js";

const chosen = { year: null };

const figure = (label, value) => h("div", h("dt", label), h("dd", value || "–"));

const person = ({ name, wins, played, streak, best_round: bestRound, comeback }) =>
  h(
    ".feats",
    { key: name },
    h(
      ".row",
      avatar(name, []),
      h("span.words", h("b.name", h("bdi", name)), h("small", `${plural(wins, "win")} in ${plural(played, "game")}`)),
      h("span.score", { "aria-hidden": true }, wins),
    ),
    h("dl", figure("Wins in a row", streak), figure("Best round", bestRound), figure("Comeback", comeback)),
  );

export function familyScreen() {
  const tables = load("/ui/family", "once");
  if (!tables) return page("The family's table", "#history", note("Looking through the games…"));
  const table = tables.find(({ year }) => year === chosen.year) ?? tables[0];
  const years = tables.map(({ year }) => [year, year ?? "All time"]);
  return page(
    "The family's table",
    "#history",
    tables.length > 2 && segments("Year", years, table.year, (year) => setting(chosen, { year })()),
    list(table.players.map(person)),
    note("Only finished games count. A comeback is the most points that someone trailed by, in a game that they won."),
  );
}
