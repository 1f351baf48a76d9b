// Asking the table for things, and telling it things exactly once.

import { app, closeSheet, redraw, say } from "./state.js";

const ATTEMPTS = 3;
const TIMEOUT_MS = 5000;
const RETRY_MS = 400;
const REACTION_MS = 500; // a tap this soon after a change was aimed at what the page showed before it
const NOTHING_SENT = { text: "", revision: -1 };

const inFlight = new Set();
let lastChange = { at: -Infinity, from: 0 };
let lastSent = NOTHING_SENT;

/** Resolves to the answer, or rejects with an error whose message is fit to show. */
export async function request(path, body, attemptsLeft = ATTEMPTS) {
  const sending = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), TIMEOUT_MS);
  let response, answer;
  try {
    response = await fetch(path, { ...sending, signal: timeout.signal });
    answer = await response.json();
  } catch {
    if (attemptsLeft === 1) throw new Error("The table cannot be reached. Check the Wi-Fi, then try again.");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return request(path, body, attemptsLeft - 1);
  }
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** Like request, but shows a failure and resolves to null. */
export const attempt = (path, body) => request(path, body).catch((error) => say(error.message) ?? null);

export function noteChange(from, to) {
  if (to < from) lastSent = NOTHING_SENT; // the table went back to a backup
  lastChange = { at: performance.now(), from };
}

function requestId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Resolves to whether the table accepted the command. */
export async function send(name, fields = {}, revision = null) {
  const command = { do: name, ...fields };
  const text = JSON.stringify(command);
  if (inFlight.has(text)) return false;
  inFlight.add(text);
  const answer = await attempt("/ui/do", { command, revision, request_id: requestId() });
  inFlight.delete(text);
  if (answer) lastSent = { text, revision: answer.revision };
  return Boolean(answer);
}

/** For what would count twice if tapped twice, such as a draw: it holds only for the state that the player saw. */
export async function sendAsSeen(name, fields = {}) {
  const { revision } = app.view;
  const justChanged = performance.now() - lastChange.at < REACTION_MS;
  const repeats = lastSent.text === JSON.stringify({ do: name, ...fields });
  if (lastSent.revision > revision) return !repeats && send(name, fields, lastSent.revision);
  if (lastSent.revision === revision) return !(justChanged && repeats) && send(name, fields, revision);
  return send(name, fields, justChanged ? lastChange.from : revision);
}

export async function thenClose(sending) {
  const sheet = app.sheet;
  const accepted = await sending;
  if (accepted && app.sheet === sheet) closeSheet();
  return accepted;
}

export const tell = (...lines) => thenClose(sendAsSeen("Tell", { lines }));
export const replace = (step, ...lines) => thenClose(send("Replace", { step, lines }));

/** A handler that saves the file at `path`, or says why there is none. */
export const download = (path) => async () => {
  const response = await fetch(path, { method: "HEAD" }).catch(() => null);
  if (response?.ok) location.assign(path);
  else attempt(path);
};

const fetched = new Map();

/** For use while drawing: what `path` last gave, or undefined. It is fetched again whenever `stamp` changes. */
export function load(path, stamp = app.view.revision) {
  const entry = fetched.get(path) ?? {};
  if (!fetched.has(path) || entry.stamp !== stamp) {
    fetched.set(path, Object.assign(entry, { stamp }));
    attempt(path).then((value) => {
      if (entry.stamp === stamp && value) entry.value = value;
      redraw();
    });
  }
  return entry.value;
}

export function forgetLoaded() {
  fetched.clear();
  redraw();
}
