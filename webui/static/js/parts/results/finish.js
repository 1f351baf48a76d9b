// The end of a game: the winner, the podium, and a picture of the night to keep.

import { h } from "../../dom.js";
import { save } from "../../requests.js";
import { avatar, button, colourOf, icon } from "../controls.js";
import { emblemOf, EMBLEMS, initialOf } from "../emblems.js";

const PODIUM_STEPS = 3;
const SIDE_PX = 1080; // of the square picture
const STEP_PX = 290;
const FLOOR_PX = 850;
const SERIF = '"Iowan Old Style", Charter, Georgia, "Noto Serif", serif';
const GOLD = "#f2c14e";

/** Second, first and third, from the left. */
const asTheyStand = (podium) => [podium[1], podium[0], podium[2]].filter(Boolean);
const heightOf = (place) => Math.max(1, PODIUM_STEPS + 1 - place);
const theRest = (podium) => podium.slice(PODIUM_STEPS).map(({ name, score }) => `${name} ${score}`);

function seatColour(name) {
  const probe = document.body.appendChild(Object.assign(document.createElement("i"), { className: colourOf(name) }));
  const colour = getComputedStyle(probe).getPropertyValue("--seat");
  probe.remove();
  return colour;
}

function write(pen, text, x, y, size, colour = "#fff", width = SIDE_PX - 80) {
  Object.assign(pen, { font: `700 ${size}px ${SERIF}`, fillStyle: colour, textAlign: "center", textBaseline: "middle" });
  pen.fillText(text, x, y, width);
}

function paintAvatar(pen, name, x, y) {
  pen.fillStyle = seatColour(name);
  pen.beginPath();
  pen.arc(x, y, 62, 0, 2 * Math.PI);
  pen.fill();
  if (!emblemOf(name)) return write(pen, initialOf(name), x, y + 4, 66);
  pen.setTransform(3.4, 0, 0, 3.4, x - 41, y - 41);
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: 2, lineCap: "round", lineJoin: "round" });
  pen.stroke(new Path2D(EMBLEMS[emblemOf(name)]));
  pen.resetTransform();
}

function savePicture({ headline, podium, rules_name: rules }) {
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE_PX, height: SIDE_PX });
  const pen = canvas.getContext("2d");
  const felt = pen.createRadialGradient(SIDE_PX / 2, SIDE_PX / 3, SIDE_PX / 5, SIDE_PX / 2, SIDE_PX / 3, SIDE_PX);
  felt.addColorStop(0, "#1b7352");
  felt.addColorStop(1, "#0f4c36");
  pen.fillStyle = felt;
  pen.fillRect(0, 0, SIDE_PX, SIDE_PX);
  write(pen, "Kings in the Corner", SIDE_PX / 2, 90, 44, GOLD);
  write(pen, headline, SIDE_PX / 2, 190, 84);
  asTheyStand(podium).forEach(({ name, score, place }, position, all) => {
    const [x, height] = [SIDE_PX / 2 + (position - (all.length - 1) / 2) * (STEP_PX + 12), 40 + 95 * heightOf(place)];
    pen.fillStyle = place === 1 ? GOLD : "#08251a";
    pen.fillRect(x - STEP_PX / 2, FLOOR_PX - height, STEP_PX, height);
    write(pen, score, x, FLOOR_PX - height + 70, 80, place === 1 ? "#3d2c00" : "#fff", STEP_PX - 20);
    write(pen, name, x, FLOOR_PX - height - 42, 48, "#fff", STEP_PX);
    paintAvatar(pen, name, x, FLOOR_PX - height - 145);
  });
  const today = new Date();
  write(pen, theRest(podium).join("  ·  "), SIDE_PX / 2, FLOOR_PX + 70, 42);
  const date = today.toLocaleDateString(undefined, { dateStyle: "long" });
  write(pen, `${date}  ·  ${rules}`, SIDE_PX / 2, SIDE_PX - 70, 36, GOLD);
  // The Swedish locale writes the date as YYYY-MM-DD.
  canvas.toBlob((picture) => save(picture, `kings-${today.toLocaleDateString("sv")}.png`));
}

const step = ({ name, score, place }, position) =>
  h(
    "li",
    { class: place === 1 && "first", "--height": heightOf(place), "--order": [1, 0, 2][position] },
    avatar(name),
    h("bdi.name", name),
    h("span.block", h("span.unseen", `place ${place}, score `), score),
  );

export const finish = (game, maySave) =>
  h(
    ".result.finish",
    h("span.medal", icon("cup")),
    h("h2", { role: "status" }, game.headline),
    h("ol.podium", game.podium.slice(0, PODIUM_STEPS).map(step)),
    game.podium.length > PODIUM_STEPS && h("p", theRest(game.podium).join(" · ")),
    game.to_pay.length > 0 && h("small", `Last round: ${game.to_pay.join(", ")}`),
    maySave && button("Save a picture", () => savePicture(game), { symbol: "download" }),
  );
