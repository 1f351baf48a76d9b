// The aiming view: the nine places on the camera's picture, each of which can be dragged.

import { h } from "../dom.js";
import { viewfinder } from "../parts/table/camera.js";
import { button, icon, list, note, page } from "../parts/controls.js";
import { pileName } from "../parts/table/felt.js";
import { centreOf, pictureFrame, seats } from "../parts/table/seats.js";
import { send } from "../requests.js";
import { app, redraw } from "../state.js";

const NUDGE_FRACTION = 0.01;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

let held = null; // { place, x, y } from the first move of a drag until the table has taken it

const within = (value) => Math.min(1, Math.max(0, value));

function drag(place, event) {
  if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
  const frame = event.currentTarget.parentNode.getBoundingClientRect();
  const [x, y] = [(event.clientX - frame.left) / frame.width, (event.clientY - frame.top) / frame.height];
  held = { place, x: within(x), y: within(y) };
  redraw();
}

async function drop() {
  if (held) await send("MovePlace", held);
  held = null;
  redraw();
}

function nudge(place, [x, y], event) {
  const [across, down] = ARROWS[event.key] ?? [];
  if (across === undefined) return;
  event.preventDefault();
  send("MovePlace", { place, x: within(x + across * NUDGE_FRACTION), y: within(y + down * NUDGE_FRACTION) });
}

function asHeld(place, corners) {
  if (held?.place !== place) return corners;
  const [x, y] = centreOf(corners);
  return corners.map((corner) => [corner[0] + held.x - x, corner[1] + held.y - y]);
}

function handle(place, centre) {
  return h(
    "button.handle",
    {
      key: place,
      "aria-label": `Move ${place}: drag, or use the arrow keys`,
      "--x": centre[0],
      "--y": centre[1],
      onpointerdown: (event) => event.currentTarget.setPointerCapture(event.pointerId),
      onpointermove: (event) => drag(place, event),
      onlostpointercapture: drop,
      onkeydown: (event) => nudge(place, centre, event),
    },
    h("span", place === "stock" ? icon("cards") : place),
  );
}

function offTheirPiles(misplaced) {
  const names = misplaced.map((place) => (place === "stock" ? "the stock" : pileName(place))).join(", ");
  return `${misplaced.length > 1 ? "These places are off their piles" : "This place is off its pile"}: ${names}`;
}

function checklist({ status, places, misplaced, advice }) {
  const line = (symbol, text) => h(".row", { class: symbol === "warning" && "poor" }, icon(symbol), text);
  const found = Object.keys(places).length > 0;
  return list(
    !found && line("cards", "Deal in view, and the nine places will be found"),
    found && (misplaced.length ? line("warning", offTheirPiles(misplaced)) : line("tick", "All nine places are found")),
    advice.map((text) => line("warning", text)),
    status === "watching" && !advice.length && line("tick", "The picture is good"),
  );
}

/** Also stands in for the felt until the first deal. */
export function aiming() {
  const { camera } = app.view;
  const places = Object.entries(camera.places).map(([place, corners]) => [place, asHeld(place, corners)]);
  return h(
    ".aiming",
    viewfinder(
      h(
        "svg.outlines",
        { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true },
        places.map(([, corners]) => h("polygon", { points: corners.join(" ") })),
      ),
      places.map(([place, corners]) => handle(place, centreOf(corners))),
      seats(pictureFrame(), true),
    ),
    checklist(camera),
    places.length > 0 &&
      button("Find them again", () => send("FindPlacesAgain"), { look: camera.misplaced.length ? "primary" : "quiet" }),
  );
}

export function aimScreen() {
  return page(
    "Aim the camera",
    "#",
    aiming(),
    note("Drag a label onto its pile, or a name to its seat. During a round only the nine places show, so hands stay secret."),
    button("Done", "#", { look: "primary" }),
  );
}
