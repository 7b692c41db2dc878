// From the instructions to the last trial, with its breaks and pauses.
import { keepPlace } from "./batch.js";
import { download } from "./download.js";
import { focusWasLost, regainFocus } from "./focus.js";
import { checkKeys, drawKeyboard, keysOf, labelKeys } from "./keyboard.js";
import { isComplete, trialAt } from "./run.js";
import { addMinorButton, addText, choose, show } from "./screens.js";
import { upload } from "./server.js";
import { outlivesClosing, store } from "./storage.js";
import { isRating, study, texts } from "./study.js";
import { addAnswers, giveFeedback, isMissed, newStage, present, usesButtons } from "./trial.js";
import { forever, sleep } from "./waiting.js";

let missesInARow = 0;

/** Closing the page early is rarely meant, so the browser asks first. */
export function askBeforeLeaving(shouldAsk) {
  window.onbeforeunload = shouldAsk ? (event) => event.preventDefault() : null;
}

/** Stores the run, or stops for good if another window has taken it over. */
export async function storeOrStop(run) {
  if (store(run)) return;
  askBeforeLeaving(false);
  show(texts.elsewhere);
  await forever();
}

function addReminder(display, run) {
  if (isRating) {
    addText(display, `1 = ${texts.lowest}\n${study.points} = ${texts.highest}`);
    addText(display, usesButtons ? texts.tap_number : texts.click_number);
  } else if (usesButtons) {
    addText(display, texts.buttons);
    addAnswers(display, run, "span");
  } else {
    const keys = keysOf(run);
    addText(display, `${keys[0].label} = ${texts.word}\n${keys[1].label} = ${texts.nonword}`);
    drawKeyboard(display, keys);
    addText(display, texts.fingers);
  }
}

/** A screen between trials, with a reminder of how to answer. */
async function interlude(jatos, run, ...paragraphs) {
  const display = show(...paragraphs);
  addReminder(display, run);
  const pressed = choose(display, ["continue"]);
  if (!jatos && run.answers.length > 0) addMinorButton(display, texts.save_now, () => download(run));
  await pressed;
  regainFocus();
  missesInARow = 0;
}

export async function instruct(jatos, run) {
  await labelKeys();
  await interlude(jatos, run, texts.instructions, outlivesClosing() ? "" : texts.keep_open);
  const checksKeys = !isRating && !usesButtons;
  if (checksKeys) await checkKeys(keysOf(run));
  const isPractice = run.answers.length < study.practice.length;
  if (isPractice || checksKeys) await interlude(jatos, run, isPractice ? texts.practice : texts.ready);
}

/** The text of the screen that is due after a trial, if any is. */
function textAfter(run, trial) {
  const next = trialAt(run, run.answers.length);
  if (next.block !== trial.block) return trial.phase === "practice" ? texts.begin : texts.break;
  if (focusWasLost()) return texts.paused;
  return missesInARow >= study.missesBeforePause ? texts.missed : undefined;
}

export async function runNextTrial(jatos, run) {
  const trial = trialAt(run, run.answers.length);
  run.isShowing = true;
  await storeOrStop(run);
  const stage = newStage(run);
  const answer = await present(stage, trial.row);
  run.isShowing = false;
  run.answers.push(answer);
  await storeOrStop(run);
  if (jatos) {
    upload(jatos, run);
    keepPlace(jatos, run);
  }
  missesInARow = isMissed(answer) ? missesInARow + 1 : 0;
  if (!answer.focusLost) {
    if (trial.phase === "practice" && !isRating) await giveFeedback(stage, answer, trial.row);
    await sleep(study.blankMs);
  }
  const text = isComplete(run) ? undefined : textAfter(run, trial);
  if (text !== undefined) await interlude(jatos, run, text);
}
