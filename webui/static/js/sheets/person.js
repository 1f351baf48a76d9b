// One person's own settings: their emblem, and whether they play gently.

import { h } from "../dom.js";
import { emblemIcon, pressable, section, toggle } from "../parts/controls.js";
import { emblemOf, EMBLEMS, initialOf } from "../parts/emblems.js";
import { send } from "../requests.js";

export function emblemPicker(player) {
  const option = (emblem, label, face) =>
    pressable(
      "",
      () => send("PickEmblem", { player, emblem }),
      { "aria-label": label, "aria-pressed": emblem === (emblemOf(player) ?? null) },
      face,
    );
  return section(
    "Emblem",
    h(
      ".counts.emblems",
      { role: "group", "aria-label": "Emblems" },
      option(null, "Just the initial", initialOf(player)),
      Object.keys(EMBLEMS).map((emblem) => option(emblem, emblem, emblemIcon(emblem))),
    ),
  );
}

export const gentleToggle = (isOn, change) => toggle("Plays gently", "Hints, kind words and no fines", isOn, change);
