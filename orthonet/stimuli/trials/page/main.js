// The experiment from start to end, as a jsPsych timeline.
import { readServerClock, takePlace } from "./batch.js";
import { endOnJatos, endWithFile } from "./ending.js";
import { enrol, requireKeyboard } from "./enrolment.js";
import { watchFocus } from "./focus.js";
import { readLink } from "./link.js";
import { LISTS, placeByChance, placeById, shuffledRows } from "./lists.js";
import { isComplete } from "./run.js";
import { guardKeys, show } from "./screens.js";
import { attach, findJatos, upload } from "./server.js";
import { askBeforeLeaving, instruct, runNextTrial, storeOrStop } from "./session.js";
import { texts } from "./study.js";
import { fitStimuli } from "./trial.js";
import { forever } from "./waiting.js";

/** A jsPsych plugin whose trial lasts until its function `action` resolves. */
class Step {
  static info = {
    name: "orthonet",
    version: "1.0.0",
    parameters: { action: { type: window.jsPsychModule.ParameterType.FUNCTION } },
    data: {},
  };

  async trial(display, trial) {
    await trial.action();
  }
}

/** The list that the link asks for, if any. One that does not exist stops the page. */
async function askedList(link) {
  if (link.list === undefined) return undefined;
  const list = Number(link.list);
  if (Number.isInteger(list) && list >= 1 && list <= LISTS) return list;
  show(`list=${link.list}: this experiment has the lists 1 to ${LISTS}.`);
  return forever();
}

async function findPlace(jatos, run, list) {
  let place = placeById(run.participant);
  if (jatos) {
    show(texts.connecting);
    place = (await takePlace(jatos, run, list)) || placeByChance(run.id);
  }
  return list ? { ...place, list, assignment: "link" } : place;
}

async function begin(shuffle) {
  const jatos = await findJatos();
  if (jatos) await readServerClock();
  const link = readLink(jatos?.urlQueryParameters ?? Object.fromEntries(new URLSearchParams(location.search)));
  const list = await askedList(link);
  await requireKeyboard();
  const run = await enrol(jatos, link);
  if (jatos) attach(jatos, run);
  await storeOrStop(run);
  if (!run.place) {
    run.place = await findPlace(jatos, run, list);
    run.rows = shuffledRows(run.place.list, shuffle);
    await storeOrStop(run);
  }
  askBeforeLeaving(true);
  if (jatos) upload(jatos, run);
  if (!isComplete(run)) await instruct(jatos, run);
  return { jatos, run };
}

function main() {
  const jsPsych = window.initJsPsych();
  let jatos, run;
  const start = async () => {
    ({ jatos, run } = await begin(jsPsych.randomization.shuffle));
  };
  const hasTrialsLeft = () => !isComplete(run);
  const end = async () => {
    await (jatos ? endOnJatos(jatos, run) : endWithFile(run));
    await forever();
  };
  guardKeys();
  watchFocus();
  fitStimuli();
  jsPsych.run([
    { type: Step, action: start },
    {
      timeline: [{ type: Step, action: () => runNextTrial(jatos, run) }],
      conditional_function: hasTrialsLeft,
      loop_function: hasTrialsLeft,
    },
    { type: Step, action: end },
  ]);
}

main();
