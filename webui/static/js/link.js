// The stream of states from the table. Phones drop it silently when they sleep, so silence counts as being cut off.

import { forgetLoaded } from "./requests.js";
import { app, redraw } from "./state.js";

const SILENCE_MS = 10000; // a little over two of the server's heartbeats
const RETRY_MS = 1500;
const CATCHING_UP_MS = 3000;

let source;
let timer;
let receive;
let onArrival = () => {};

function connectIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    showOnline(false);
    reconnect();
  }, delay);
}

function showOnline(online) {
  if (app.online === online) return;
  app.online = online;
  redraw();
}

function cutOff() {
  source?.close();
  showOnline(false);
  connectIn(RETRY_MS);
}

/** A hidden tab gives up its stream. A browser allows six connections to a host, so a seventh tab would never load. */
function letGo() {
  source?.close();
  clearTimeout(timer);
}

export function reconnect() {
  letGo();
  if (document.hidden) return;
  source = new EventSource("/ui/events");
  source.onerror = cutOff;
  source.onmessage = (message) => {
    connectIn(SILENCE_MS);
    const wasCutOff = !app.online;
    app.online = true;
    receive(JSON.parse(message.data));
    if (wasCutOff) forgetLoaded();
    onArrival();
  };
  source.addEventListener("phones", () => {
    app.phoneChanges += 1;
    redraw();
  });
  source.addEventListener("heartbeat", () => connectIn(SILENCE_MS));
  connectIn(SILENCE_MS);
}

/** Resolves once the page shows that revision, or has waited long enough for it. */
export const caughtUp = (revision) =>
  new Promise((resolve) => {
    onArrival = () => (app.view.revision >= revision || !app.online) && resolve();
    onArrival();
    setTimeout(resolve, CATCHING_UP_MS);
  });

export function follow(onView) {
  receive = onView;
  addEventListener("offline", cutOff);
  addEventListener("online", reconnect);
  addEventListener("pageshow", (event) => event.persisted && reconnect());
  document.addEventListener("visibilitychange", () => (document.hidden ? letGo() : reconnect()));
  reconnect();
}
