// The camera's picture, and the lamps as they are on the table.

import { h } from "../../dom.js";
import { app, redraw } from "../../state.js";
import { colourOf, icon } from "../controls.js";
import { pictureFrame, seats } from "./seats.js";

const FRAME_MS = 300;
const RETRY_MS = 1500;
const RING = ["NW", "N", "NE", "W", null, "E", "SW", "S", "SE"];
const STATUS = { starting: "Starting the camera…", lost: "The camera is not answering" };

let shown = null; // the newest picture, which stays up until the next has loaded
let fetching = false;

export const pictureAddress = (name) => `/ui/pictures/${encodeURIComponent(name)}`;

async function fetchFrame() {
  const response = await fetch(pictureAddress("camera"));
  if (response.status !== 200) return false;
  const previous = shown;
  shown = URL.createObjectURL(await response.blob());
  redraw();
  setTimeout(() => URL.revokeObjectURL(previous), RETRY_MS);
  return true;
}

/** Fetches one picture after another, for as long as the page shows them. */
async function keepFresh() {
  if (fetching) return;
  fetching = true;
  do {
    const wanted = !document.hidden && app.online && app.view.paired && app.view.camera.status === "watching";
    const fresh = wanted && (await fetchFrame().catch(() => false));
    await new Promise((resolve) => setTimeout(resolve, fresh ? FRAME_MS : RETRY_MS));
  } while (document.querySelector(".viewfinder"));
  fetching = false;
}

export function viewfinder(...overlay) {
  const { status } = app.view.camera;
  keepFresh();
  if (status !== "watching" || !shown) {
    return h(".viewfinder.blank", icon("camera"), STATUS[status] ?? STATUS.starting);
  }
  return h(".viewfinder", h("img", { src: shown, alt: "What the camera sees", draggable: "false" }), overlay);
}

function lamp(name, colour, label = name) {
  const pattern = app.view.lamps[name];
  const state = {
    class: [colour, pattern && "lit", pattern],
    "aria-label": `${label} light ${pattern ? "on" : "off"}`,
  };
  return h("span.lamp", { role: "img", ...state });
}

function lamps() {
  const group = (title, look, children) => h(".lamps", h(look, children), h("small", title));
  const seats = app.view.game.players.map(({ name }, seat) => lamp(`seat${seat + 1}`, colourOf(name), name));
  return h(
    ".lightboard",
    group(
      "Verdict",
      ".strip",
      ["green", "amber", "red"].map((colour) => lamp(colour, colour)),
    ),
    group(
      "Piles",
      ".ring",
      RING.map((pile) => (pile ? lamp(pile, "red") : h("span"))),
    ),
    group("Seats", ".strip", seats),
  );
}

export const cameraPanel = (controls) =>
  h(
    "section.camera",
    { "aria-label": "The camera and the lights" },
    h(
      ".caption",
      h("span", app.view.camera.simulated ? "A painted table" : "The camera"),
      app.view.game.turn && h("span", "Hands are kept secret"),
    ),
    viewfinder(seats(pictureFrame(), controls)),
    lamps(),
  );
