// A photo from the phone. A file input works over plain http, where a page may not open the camera itself.

import { h } from "./dom.js";
import { icon } from "./parts/controls.js";
import { upload } from "./requests.js";
import { app, redraw, say } from "./state.js";

const LONGEST_SIDE_PIXELS = 2000;
const JPEG_QUALITY = 0.9;

let reading = false;

async function shrunk(file) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  try {
    await image.decode();
  } catch {
    throw new Error("That file is not a photo that this phone can open. Take a new one.");
  } finally {
    URL.revokeObjectURL(image.src);
  }
  const scale = Math.min(1, LONGEST_SIDE_PIXELS / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
}

/** A button that opens the phone's own chooser, and hands `take` the file. */
export function fileButton(label, symbol, take, attributes) {
  const onchange = ({ target }) => {
    const [file] = target.files;
    target.value = "";
    if (file) take(file);
  };
  return h("label.button.file", icon(symbol), label, h("input", { type: "file", onchange, ...attributes }));
}

/** `subject` is "chips" or "cards". `use` gets what the table saw and the photo, unless the player has moved on. */
export function photoButton(label, subject, use) {
  async function take(file) {
    const from = app.sheet;
    reading = true;
    redraw();
    try {
      const photo = await shrunk(file);
      const seen = await upload(`/ui/photos/${subject}`, photo);
      if (app.sheet === from) use(seen, photo);
    } catch (error) {
      say(error.message);
    }
    reading = false;
    redraw();
  }
  return fileButton(reading ? "Reading the photo…" : label, "phone", take, { accept: "image/*", disabled: reading });
}

/** `use` gets the cards in the photo, but for any that are `taken` and so cannot be in this hand. */
export const cardsPhotoButton = (taken, use) =>
  photoButton("Use a photo", "cards", ({ cards }) => {
    const free = cards.filter((card) => !taken.includes(card));
    if (free.length) use(free);
    else say("No cards could be read. Spread them out so that a corner of each shows, and try again.");
  });
