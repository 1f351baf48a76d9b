// What the caller says about one change at the table. Each call is brief, since the game does not wait for it.

import { potDifference } from "../parts/results/pot.js";

const isNew = (now, before) => now && now !== before;

function payments(before, now) {
  const known = new Set(before.recent.map(({ id }) => id));
  const latest = now.recent.filter(({ id }) => !known.has(id));
  return latest.reverse().flatMap(({ pays }) => pays);
}

function lastCards(before, now) {
  const held = (name) => before.players.find((player) => player.name === name)?.hand;
  const down = now.players.filter(({ name, hand }) => hand === 1 && held(name) > 1);
  return down.map(({ name }) => `${name}: last card!`);
}

function ofThePlay(before, now, wasUndone) {
  if (before?.id !== now.id) return [];
  if (isNew(now.headline, before.headline)) return [now.headline, ...now.to_pay];
  if (now.phase === "hands" && before.phase !== "hands") return ["Show your cards."];
  if (!now.turn) return [];
  const turn = (now.turn !== before.turn || now.round !== before.round) && `${now.turn}'s turn.`;
  return wasUndone ? [turn] : [...payments(before, now), ...lastCards(before, now), turn];
}

/** The sentences for the change between two views. At the level "fouls" they are only what needs an answer. */
export function calls(before, now, level) {
  if (level === "off" || !now.game) return [];
  if (isNew(now.alarm?.id, before.alarm?.id)) return [`${now.alarm.player}.`, now.alarm.why];
  if (isNew(now.question?.key, before.question?.key)) return [now.question.text];
  if (now.asking && !before.asking) return ["The referee has a question."];
  if (isNew(now.pot_question?.count, before.pot_question?.count)) return [potDifference(now.pot_question)];
  if (level === "fouls" || now.alarm || now.asking) return [];
  return ofThePlay(before.game, now.game, now.latest.is_reversal).filter(Boolean);
}
