// The choice of a caller, as set-up and the settings offer it.

import { h } from "../dom.js";
import { segments } from "../parts/controls.js";
import { send } from "../requests.js";
import { app, choose } from "../state.js";
import { BIG_SCREEN } from "./caller.js";

const LEVELS = [
  ["off", "Off"],
  ["fouls", "Fouls only"],
  ["everything", "Everything"],
];
const WHAT_IS_SAID = {
  off: "A voice can call the game, so that nobody need watch a screen.",
  fouls: "It says why a card does not fit, and reads out questions.",
  everything: "It calls turns, payments, last cards, fouls and the winner.",
};

export function callerChoice() {
  const { device, level } = app.view.caller;
  const mine = app.mine.device;
  const devices = [
    [mine, "This phone"],
    [BIG_SCREEN, "The big screen"],
  ];
  function prefer(changes) {
    choose({ device: mine }); // saved, so that this phone is still the caller after a reload
    send("Prefer", changes);
  }
  const pickLevel = (calls) => prefer({ calls, caller: level === "off" && device !== BIG_SCREEN ? mine : device });
  return h(
    ".row.tall",
    h("b", "A caller"),
    segments("What the caller says", LEVELS, level, pickLevel),
    level !== "off" && segments("Who calls", devices, device, (caller) => prefer({ caller })),
    h("small", WHAT_IS_SAID[level], level !== "off" && ![mine, BIG_SCREEN].includes(device) && " Another phone calls now."),
  );
}
