// The emblems that people pick, since Gran and Grandpa share an initial. Each is one outline in a 24 by 24 box.

import { app } from "../state.js";

export const EMBLEMS = {
  star: "M12 3l2.7 6 6.3.6-4.8 4.3 1.4 6.3L12 17l-5.6 3.2 1.4-6.3L3 9.6 9.3 9z",
  moon: "M20 14.5A8.5 8.5 0 119.5 4a7 7 0 0010.5 10.5z",
  sun: "M8 12a4 4 0 108 0 4 4 0 10-8 0M12 2v3M12 19v3M2 12h3M19 12h3M5 5l2 2M17 17l2 2M5 19l2-2M17 7l2-2",
  heart: "M12 20C6 15.5 3 12.5 3 9a4.5 4.5 0 019-1 4.5 4.5 0 019 1c0 3.5-3 6.5-9 11z",
  cat: "M4 4l5 4h6l5-4v10a8 6.5 0 01-16 0zM9 13v.5M15 13v.5M11 16.5h2",
  fish: "M22 12c-4-7-11-7-15 0 4 7 11 7 15 0zM7 12L2 7.5v9zM17 11v.3",
  tree: "M12 2l5 7h-2.5l5 8h-15l5-8H7zM12 17v5",
  flower: "M6 4l3.5 3L12 3l2.5 4L18 4v5a6 6 0 01-12 0zM12 15v7M12 21l5-3",
  boat: "M3 16h18l-3 5H6zM11 16V3l8 10h-8",
  rocket: "M12 2c4 3 5 8 3.5 14h-7C7 10 8 5 12 2zM8 12l-4 6 4.5-2M16 12l4 6-4.5-2M12 19v3M12 9v.3",
  bolt: "M14 2L5 14h6l-1 8 9-12h-6z",
  cup: "M4 9h13v6a5 5 0 01-5 5H9a5 5 0 01-5-5zM17 11h1.5a2.5 2.5 0 010 5H17M8 3v3M13 3v3",
};

/** Equal for two spellings of one name, as `name_key` is for the table. */
export const nameKey = (name) => name.normalize("NFKC").toLowerCase().replace(/[‘’ʼ]/g, "'").replace(/\s+/g, " ");

/** The name of that person's emblem, if they have picked one. */
export function emblemOf(name) {
  const [, emblem] = Object.entries(app.view.emblems).find(([owner]) => nameKey(owner) === nameKey(name)) ?? [];
  return Object.keys(EMBLEMS).find((known) => known === emblem);
}

export const initialOf = (name) => [...name][0]?.toUpperCase();
