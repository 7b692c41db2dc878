// A run is one participant's way through the experiment. It is plain data, so that it can be stored.
import { deviceName } from "./device.js";
import { keysOf } from "./keyboard.js";
import { isPriming, isRating, namedCells, study } from "./study.js";

/** The answer to a trial that was cut off. */
export const SPOILT = { focusLost: true };
const RESPONSES = ["word", "pseudoword"];

function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  // The first letter keeps a spreadsheet from reading an id such as 12e34 as a number.
  return `r${[...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

export function newRun(participant, ids) {
  return {
    id: randomId(),
    participant,
    ids,
    startTime: new Date().toISOString(),
    device: deviceName(),
    // Its list, whether its keys are swapped, and how it came by them.
    place: null,
    // The study's rows, in this participant's order.
    rows: [],
    // One for each trial so far, practice included.
    answers: [],
    // Whether the next trial is on the screen.
    isShowing: false,
    // On JATOS: the batch, the result that its rows go to, and how many have got there.
    batch: null,
    result: null,
    sent: 0,
    // Whether all of it has reached the server, or been downloaded.
    isDelivered: false,
    // How often it has been stored.
    revision: 0,
  };
}

export const trialCount = (run) => study.practice.length + run.rows.length;
export const isComplete = (run) => run.place !== null && run.answers.length === trialCount(run);

/** A run's trial, counted from 0 with the practice first. */
export function trialAt(run, index) {
  const mainIndex = index - study.practice.length;
  if (mainIndex < 0) {
    return { phase: "practice", block: 0, number: index + 1, row: namedCells(study.practice[index]) };
  }
  const rowIndex = run.rows[mainIndex];
  const [, block, phase] = study.plan[rowIndex];
  return { phase, block, number: mainIndex + 1, row: namedCells(study.rows[rowIndex]) };
}

export const isCorrect = (answer, row) => RESPONSES[answer.choice] === row.lexicality;

function responseCells(run, answer, row) {
  const rt = answer.rt ?? "";
  if (isRating) {
    const rating = answer.choice === undefined ? "" : answer.choice + 1;
    return { rating, rt, scale_points: study.points };
  }
  const cells = {
    word_key: keysOf(run)[0].name,
    response: RESPONSES[answer.choice] ?? "",
    correct: answer.focusLost ? "" : Number(isCorrect(answer, row)),
    rt,
  };
  if (!isPriming) return cells;
  return { ...cells, shown_prime_ms: answer.primeMs ?? "", frame_ms: answer.frameMs ?? "", prime_ms: study.primeMs };
}

/** The rows of the data file, from the trial `first` on. */
export function recordsOf(run, first = 0) {
  return run.answers.slice(first).map((answer, offset) => {
    const trial = trialAt(run, first + offset);
    return {
      participant: run.participant,
      orthonet_task: study.task,
      phase: trial.phase,
      list_number: run.place.list,
      block_number: trial.block,
      trial_number: trial.number,
      ...trial.row,
      ...responseCells(run, answer, trial.row),
      focus_lost: answer.focusLost ? 1 : 0,
      answered_with: answer.answeredWith ?? "",
      device: run.device,
      // A practice item may have no language of its own.
      language: trial.row.language || study.language,
      factors: study.factors,
      timeout_ms: study.timeoutMs,
      planned_trials: run.rows.length,
      assignment: run.place.assignment,
      run_id: run.id,
      start_time: run.startTime,
      ...run.ids,
    };
  });
}
