// Teaching the reader a deck that it reads badly.

import { h } from "../dom.js";
import { noticeLine } from "../parts/table/calls.js";
import { pictureAddress, viewfinder } from "../parts/table/camera.js";
import { cardName, index } from "../parts/cards.js";
import * as ui from "../parts/controls.js";
import { picker } from "../parts/picker.js";
import { send, thenClose } from "../requests.js";
import { app, openSheet } from "../state.js";

const DECK_SIZE = 52;
const name = { text: "" };

const cropPicture = (crop) => h("img.crop", { src: pictureAddress(crop.picture), alt: "", loading: "lazy" });
const label = (crop, card) => thenClose(send("LabelCrop", { crop: crop.id, card }));

const fix = (crop) => () =>
  openSheet(() =>
    ui.sheet(
      "Which card is this?",
      h(
        ".pair",
        cropPicture(crop),
        ui.button("Not a card", () => label(crop, null)),
      ),
      picker((card) => label(crop, card), { chosen: [crop.card] }),
    ),
  );

const doubt = (crop) =>
  h(
    ".row",
    { key: crop.id },
    cropPicture(crop),
    h("span.words", h("b", crop.card ? ["Is it ", index(crop.card), " ?"] : "What is it?")),
    crop.card && ui.iconButton("tick", `Yes, it is the ${cardName(crop.card)}`, () => label(crop, crop.card)),
    ui.iconButton("pencil", "Pick another card", fix(crop)),
  );

const settled = (crop) => ui.pressable(".known", fix(crop), { key: crop.id }, cropPicture(crop), index(crop.card));

function checking({ crops, stage }) {
  const doubts = crops.filter((crop) => crop.doubtful);
  const known = crops.filter((crop) => !crop.doubtful && crop.card);
  const count = new Set(known.map((crop) => crop.card)).size;
  const save = async (text) => (await send("LearnDeck", { name: text })) && (name.text = "");
  return [
    h(".tally", h("b", `${count} of ${DECK_SIZE} cards known`), h("span.race", { "--part": count / DECK_SIZE })),
    doubts.length > 0 && ui.section(`${doubts.length} to check`, ui.list(doubts.map(doubt))),
    known.length > 0 && ui.section("Read already: tap any that is wrong", h(".crops", known.map(settled))),
    stage === "checking" && [
      ui.section("Keep this deck", ui.entry("Name this deck", name, "Save", save, { maxlength: 40 })),
      ui.button("Give up", () => send("DropCrops"), { look: "quiet" }),
    ],
  ];
}

function profile(deck, inUse) {
  const use = () => send("UseDeck", { name: deck });
  const forget = ui.confirm(`Forget ${deck}?`, "What was learned from it is erased.", "Forget", () =>
    thenClose(send("ForgetDeck", { name: deck })),
  );
  return h(
    ".row.split",
    ui.pressable(".choice", use, { "aria-pressed": deck === inUse }, h("span.dot"), deck ?? "Any ordinary deck"),
    deck && ui.iconButton("bin", `Forget ${deck}`, forget),
  );
}

export function deckScreen() {
  const { decks, notices } = app.view;
  const busy = { looking: "Looking…", learning: "Learning the deck…" }[decks.stage];
  const look = decks.crops.length ? "Add the cards now in view" : "Read the cards in view";
  return ui.page(
    "Learn this deck",
    "#",
    h("p", "Spread the cards face up under the camera with every corner showing. A few at a time is fine."),
    viewfinder(),
    notices.filter(({ reason }) => reason === "deck").map((notice) => noticeLine(notice, true)),
    ui.button(busy ?? look, () => send("LookAtDeck"), { look: "primary", symbol: "camera", disabled: Boolean(busy) }),
    decks.stage === "idle"
      ? ui.section("The deck in use", ui.list([null, ...decks.profiles].map((deck) => profile(deck, decks.in_use))))
      : checking(decks),
  );
}
