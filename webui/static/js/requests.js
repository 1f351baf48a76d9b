// Asking the table for things, and telling it things that are no part of the game.

import { app, closeSheet, redraw, say } from "./state.js";

const ATTEMPTS = 3;
const WRITE_TIMEOUT_MS = 5000;
const READ_TIMEOUT_MS = 60000; // a very long game takes a while to replay
const RETRY_MS = 400;
const SAVING_MS = 60000;
const UNREACHABLE = "The table cannot be reached. Check the Wi-Fi, then try again.";

const inFlight = new Set();

/** Resolves to the answer, or rejects with an error whose message is fit to show, and which holds any `answer`. */
async function exchange(path, sending, patienceMs, attemptsLeft = ATTEMPTS) {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), patienceMs);
  let response, answer;
  try {
    response = await fetch(path, { ...sending, signal: timeout.signal });
    answer = await response.json();
  } catch {
    if (attemptsLeft === 1) throw new Error(UNREACHABLE);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return exchange(path, sending, patienceMs, attemptsLeft - 1);
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), { answer });
  return answer;
}

export function request(path, body) {
  if (!body) return exchange(path, {}, READ_TIMEOUT_MS);
  const headers = { "Content-Type": "application/json" };
  return exchange(path, { method: "POST", headers, body: JSON.stringify(body) }, WRITE_TIMEOUT_MS);
}

/** Sends a file, or nothing, to a route that may take a while to answer. */
export const upload = (path, file) => exchange(path, { method: "POST", body: file }, READ_TIMEOUT_MS);

/** Like request, but shows a failure and resolves to null. */
export const attempt = (path, body) => request(path, body).catch((error) => say(error.message) ?? null);

export const newRequestId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** For a command that does not depend on how the game stands. Resolves to whether the table accepted it. */
export async function send(name, fields = {}) {
  const command = { do: name, ...fields };
  const text = JSON.stringify(command);
  if (inFlight.has(text)) return false;
  inFlight.add(text);
  const answer = await attempt("/ui/do", { command, request_id: newRequestId() });
  inFlight.delete(text);
  return Boolean(answer);
}

export async function thenClose(sending) {
  const sheet = app.sheet;
  const accepted = await sending;
  if (accepted && app.sheet === sheet) closeSheet();
  return accepted;
}

export function save(file, name) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}

/** A handler that saves the file at `path`, or says why there is none. */
export const download = (path) => async () => {
  try {
    const response = await fetch(path);
    if (!response.ok) return say((await response.json()).error);
    const [, name] = response.headers.get("Content-Disposition").match(/filename="(.*)"/);
    save(await response.blob(), name);
  } catch {
    say(UNREACHABLE);
  }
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
