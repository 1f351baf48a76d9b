// Each player's total, round by round.

import { h } from "../../dom.js";
import { colourOf } from "../controls.js";
import { emblemOf, EMBLEMS, initialOf } from "../emblems.js";

const BOX = { width: 320, height: 190, left: 30, right: 22, top: 14, bottom: 26 };
const GRID_LINES = 4;
const MOST_ROUND_LABELS = 10;
const BADGE_RADIUS = 9;
const TIDY_POINTS = 5;

const roundUp = (gap) => (gap > TIDY_POINTS ? Math.ceil(gap / TIDY_POINTS) * TIDY_POINTS : Math.ceil(gap));

/** Spreads out the ends of lines that finish together, so that each initial can be read. */
function badgeHeights(ends) {
  const heights = [];
  let floor = Infinity;
  for (const seat of [...ends.keys()].sort((a, b) => ends[b] - ends[a])) {
    heights[seat] = floor = Math.min(ends[seat], floor - 2 * BADGE_RADIUS);
  }
  const overflow = Math.max(0, BADGE_RADIUS - floor);
  return heights.map((height) => height + overflow);
}

function badgeFace(name, x, y) {
  if (!emblemOf(name)) return h("text.initial", { x, y: y + 4, "text-anchor": "middle" }, initialOf(name));
  return h("path.emblem", { d: EMBLEMS[emblemOf(name)], transform: `translate(${x - 6} ${y - 6}) scale(0.5)` });
}

/** `totals` holds, for each round, every player's score after it. */
export function chart(names, totals, arrivals) {
  const series = names.map((_, seat) => [0, ...totals.map((round) => round[seat])]);
  const gap = roundUp(Math.max(1, ...series.flat()) / GRID_LINES);
  const x = (round) => BOX.left + ((BOX.width - BOX.left - BOX.right) * round) / totals.length;
  const y = (score) => BOX.height - BOX.bottom - ((BOX.height - BOX.top - BOX.bottom) * score) / (gap * GRID_LINES);
  const heights = badgeHeights(series.map((scores) => y(scores[totals.length])));
  const labelEvery = Math.ceil(totals.length / MOST_ROUND_LABELS);
  const summary = names.map((name, seat) => `${name}: ${series[seat].slice(1).join(", ")}`).join(". ");
  return h(
    "svg.chart",
    { viewBox: `0 0 ${BOX.width} ${BOX.height}`, role: "img", "aria-label": `The score by round. ${summary}` },
    Array.from({ length: GRID_LINES + 1 }, (_, line) => [
      h("line", { x1: x(0), x2: x(totals.length), y1: y(line * gap), y2: y(line * gap) }),
      h("text", { x: x(0) - 6, y: y(line * gap) + 4, "text-anchor": "end" }, line * gap),
    ]),
    totals.map((_, round) =>
      round % labelEvery ? null : h("text", { x: x(round + 1), y: BOX.height - 6, "text-anchor": "middle" }, round + 1),
    ),
    series.map((scores, seat) =>
      h(
        "g",
        { class: colourOf(names[seat], arrivals) },
        h("polyline", { points: scores.map((score, round) => `${x(round)},${y(score)}`).join(" ") }),
        h("circle", { cx: x(totals.length) + BADGE_RADIUS, cy: heights[seat], r: BADGE_RADIUS }),
        badgeFace(names[seat], x(totals.length) + BADGE_RADIUS, heights[seat]),
      ),
    ),
  );
}
