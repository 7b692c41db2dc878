// A participant's place in the design, which is a list and a key mapping, and the order of their trials.
import { study } from "./study.js";

export const LISTS = study.plan.at(-1)[0];
/** Whether half of each list's participants get the keys the other way round. */
export const KEY_ORDERS = study.swapKeys ? [false, true] : [false];

/** The same number for the same text (FNV-1a). */
function hashOf(text) {
  let hash = 2166136261;
  for (const letter of text) hash = Math.imul(hash ^ letter.codePointAt(0), 16777619);
  return hash >>> 8;
}

/** The lists are taken in turn, and the keys swap after each round of them. */
function placeAt(turn) {
  // Participant 0 has turn -1, which is the last place of the second round.
  const place = (turn + 2 * LISTS) % (2 * LISTS);
  return { list: (place % LISTS) + 1, swapped: study.swapKeys && place >= LISTS };
}

/** Participants 1, 2 and 3, or p01, p02 and p03, take turns. Any other id gets a place by chance. */
export function placeById(id) {
  const number = /^\D*(\d{1,6})$/.exec(id);
  if (number) return { ...placeAt(Number(number[1]) - 1), assignment: "number" };
  return placeByChance(id);
}

export function placeByChance(id) {
  return { ...placeAt(hashOf(id)), assignment: "chance" };
}

/** A list's rows in a new order. Trials of one condition change places within a block, which keeps the limits on runs. */
export function shuffledRows(list, shuffle) {
  const trials = study.plan
    .map(([number, block, , condition], row) => ({ number, row, stratum: `${block} ${condition}` }))
    .filter((trial) => trial.number === list);
  const strata = {};
  for (const trial of shuffle(trials)) {
    strata[trial.stratum] ??= [];
    strata[trial.stratum].push(trial.row);
  }
  return trials.map((trial) => strata[trial.stratum].pop());
}
