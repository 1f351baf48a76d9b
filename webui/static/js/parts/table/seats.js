// The players' names, drawn where the referee thinks that they sit. Dragging a name corrects it.
//
// A bearing is in degrees clockwise from the top of the camera's picture, seen from the middle of the layout.

import { h } from "../../dom.js";
import { send, thenClose } from "../../requests.js";
import { app, openSheet, redraw } from "../../state.js";
import { button, colourOf, note, pressable, sheet } from "../controls.js";

const DRAG_PIXELS = 8; // a shorter movement is a tap
const NUDGE_DEGREES = 15;
const NUDGES = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const SIDES = ["Top left", "Top", "Top right", "Left", null, "Right", "Bottom left", "Bottom", "Bottom right"];

let held = null; // { player, from, bearing }, from a press until the table has taken the move
let wasDragged = false;

const wrapped = (degrees) => ((degrees % 360) + 360) % 360;
const bearingOf = (right, down) => wrapped((Math.atan2(right, -down) * 180) / Math.PI);

export const centreOf = (corners) =>
  [0, 1].map((axis) => corners.reduce((sum, at) => sum + at[axis], 0) / corners.length);

/** A frame says how bearings lie in one drawing: its `middle` in fractions, its `shape`, and by how much it is `turned`. */
export function pictureFrame() {
  const { places, shape } = app.view.camera;
  const piles = Object.entries(places).filter(([place]) => place !== "stock");
  return { middle: piles.length ? centreOf(piles.map(([, corners]) => centreOf(corners))) : [0.5, 0.5], shape, turned: 0 };
}

/** The bearing of the north pile, which is at the top of a drawn table that has not been turned. */
export function northBearing() {
  const { middle, shape } = pictureFrame();
  const north = app.view.camera.places.N;
  return north ? bearingOf((centreOf(north)[0] - middle[0]) * shape, centreOf(north)[1] - middle[1]) : 0;
}

export const feltFrame = (quarterTurns) => ({ middle: [0.5, 0.5], shape: 1, turned: northBearing() + 90 * quarterTurns });

/** Where a line from the middle at this bearing leaves the drawing. */
function atEdge(bearing, { middle, shape, turned }) {
  const radians = ((bearing - turned) * Math.PI) / 180;
  const way = [Math.sin(radians) / shape, -Math.cos(radians)];
  const reach = Math.min(...way.map((part, axis) => (part > 0 ? 1 - middle[axis] : middle[axis]) / Math.abs(part)));
  return way.map((part, axis) => middle[axis] + part * reach);
}

const place = (player, bearing) => send("PlaceSeat", { player, bearing: wrapped(Math.round(bearing)) });

function drag({ middle, turned }, { currentTarget, pointerId, clientX, clientY }) {
  if (!held || !currentTarget.hasPointerCapture(pointerId)) return;
  if (!wasDragged && Math.hypot(clientX - held.from[0], clientY - held.from[1]) < DRAG_PIXELS) return;
  const { left, top, width, height } = currentTarget.parentNode.getBoundingClientRect();
  wasDragged = true;
  held.bearing = bearingOf(clientX - left - middle[0] * width, clientY - top - middle[1] * height) + turned;
  redraw();
}

async function drop() {
  if (held && wasDragged) await place(held.player, held.bearing);
  held = null;
  redraw();
}

function askSide(player, { turned }) {
  const side = (label, at) => {
    const bearing = bearingOf((at % 3) - 1, Math.floor(at / 3) - 1) + turned;
    return label ? button(label, () => thenClose(place(player, bearing))) : h("span");
  };
  openSheet(() =>
    sheet(`Where does ${player} sit?`, h(".sides", SIDES.map(side)), note("As the table lies on your screen.")),
  );
}

function movable(player, bearing, frame, look, label) {
  function onpointerdown({ currentTarget, pointerId, clientX, clientY }) {
    currentTarget.setPointerCapture(pointerId);
    held = { player, bearing, from: [clientX, clientY] };
    wasDragged = false;
  }
  function onkeydown(event) {
    wasDragged = false;
    if (!NUDGES[event.key]) return;
    event.preventDefault();
    place(player, bearing + NUDGES[event.key] * NUDGE_DEGREES);
  }
  const handlers = { onpointerdown, onkeydown, onpointermove: (event) => drag(frame, event), onlostpointercapture: drop };
  const attributes = { ...look, ...handlers, "aria-label": `${player} sits here: drag, tap or use the arrow keys` };
  return pressable(".sitter", () => wasDragged || askSide(player, frame), attributes, label);
}

/** To be drawn inside the picture or the felt. */
export function seats(frame, mayMove) {
  return Object.entries(app.view.camera.seats).map(([player, known]) => {
    const bearing = held?.player === player ? held.bearing : known;
    const [x, y] = atEdge(bearing, frame);
    const look = { key: player, class: [colourOf(player), player === app.view.game?.turn && "turn"], "--x": x, "--y": y };
    const label = h("bdi.name", { class: Math.abs(x - 0.5) > Math.abs(y - 0.5) && "upright" }, player);
    return mayMove ? movable(player, bearing, frame, look, label) : h("span.sitter", look, label);
  });
}
