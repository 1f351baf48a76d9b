// Lets the phone's Back button close a sheet, by giving the sheet an entry in the browser's history.
//
// A sheet that closes some other way leaves its entry for the next one. Going back over it at once would race with
// whatever the same tap navigates to.

import { app, closeSheet } from "./state.js";

const isSheetEntry = () => history.state === "sheet";
let wasOnSheetEntry = isSheetEntry();

export function addSheetEntry() {
  if (isSheetEntry()) return;
  history.replaceState("under a sheet", "");
  history.pushState("sheet", "");
  wasOnSheetEntry = true;
}

addEventListener("popstate", () => {
  const leftUnusedEntry = wasOnSheetEntry && history.state === "under a sheet" && !app.sheet;
  wasOnSheetEntry = isSheetEntry();
  if (app.sheet) closeSheet();
  if (leftUnusedEntry) history.back();
});
