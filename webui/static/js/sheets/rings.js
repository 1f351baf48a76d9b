// A picture with a ring round each counted chip, and the sheet that puts the rings right.
//
// A mark is [x, y, radius], each as a fraction of the picture's width.

import { h } from "../dom.js";
import { button, list, note, plural, segments, sheet, stepperRow, unlessFaulty } from "../parts/controls.js";
import { app, closeSheet, openSheet, redraw, setting } from "../state.js";

const MARGIN_RADII = 4;
const CLOSE_UP_SHAPE = 3 / 4;
const MODES = [
  ["rings", "These rings"],
  ["heaps", "Another heap"],
];

const distance = (mark, [x, y]) => Math.hypot(mark[0] - x, mark[1] - y);
const nearest = (marks, point) => [...marks].sort((a, b) => distance(a, point) - distance(b, point))[0];

/** The part of the picture, as [x, y, width, height], that shows these marks large. */
export function closeUp({ height: pictureHeight }, marks) {
  const margin = MARGIN_RADII * marks[0][2];
  const [xs, ys] = [0, 1].map((axis) => marks.map((mark) => mark[axis]));
  const span = (values) => Math.max(...values) - Math.min(...values) + 2 * margin;
  const width = Math.min(1, Math.max(span(xs), span(ys) / CLOSE_UP_SHAPE));
  const height = Math.min(pictureHeight, Math.max(span(ys), width * CLOSE_UP_SHAPE));
  const start = (values, size, most) =>
    Math.min(most - size, Math.max(0, (Math.min(...values) + Math.max(...values) - size) / 2));
  return [start(xs, width, 1), start(ys, height, pictureHeight), width, height];
}

export function ringed({ src, height }, marks, box, { others = [], tap } = {}) {
  const onclick = ({ currentTarget, clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM().inverse());
    tap([x, y]);
  };
  const label = `The pot, with ${plural(marks.length, "chip")} ringed`;
  return h(
    "svg.ringed",
    { viewBox: box.join(" "), "--shape": box[2] / box[3], role: "img", "aria-label": label, onclick: tap && onclick },
    h("image", { href: src, width: 1, height, preserveAspectRatio: "none" }),
    others.map(([cx, cy, r]) => h("circle.other", { cx, cy, r })),
    marks.map(([cx, cy, r]) => [h("circle.halo", { cx, cy, r }), h("circle.chosen", { cx, cy, r })]),
  );
}

/** `seen` has the picture's `src` and `height`, the pot's `marks`, and all the `heaps`. */
export function checkRings(seen, ledger, score) {
  const draft = { mode: "rings" };
  const ring = (marks) => Object.assign(draft, { marks, count: marks.length });
  const takeHeap = (marks) => Object.assign(ring(marks), { mode: "rings", box: closeUp(seen, marks), radius: marks[0][2] });
  takeHeap(seen.marks);

  function tap(point) {
    const hit = nearest(draft.mode === "heaps" ? seen.heaps.flat() : draft.marks, point);
    if (draft.mode === "heaps") takeHeap(seen.heaps.find((heap) => heap.includes(hit)));
    else if (hit && distance(hit, point) < hit[2]) ring(draft.marks.filter((mark) => mark !== hit));
    else ring([...draft.marks, [...point, draft.radius]]);
    redraw();
  }
  async function save() {
    const from = app.sheet;
    if ((await score(draft.count)) && app.sheet === from) closeSheet();
  }
  openSheet(() => {
    const picking = draft.mode === "heaps";
    const change = (count) => setting(draft, { count })();
    return sheet(
      "Check the count",
      seen.heaps.length > 1 && segments("What a tap does", MODES, draft.mode, (mode) => setting(draft, { mode })()),
      ringed(seen, draft.marks, picking ? [0, 0, 1, seen.height] : draft.box, { others: picking ? seen.heaps.flat() : [], tap }),
      note(picking ? "Tap the heap that is the pot." : "Tap a chip that has no ring, or a ring that has no chip."),
      list(stepperRow("Chips", `Ledger: ${ledger}`, draft.count, change, { least: 1 })),
      button(`Score ${draft.count}`, unlessFaulty(save), { look: "primary" }),
    );
  });
}
