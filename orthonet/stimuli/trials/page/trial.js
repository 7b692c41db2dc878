// One trial: the cross, any mask and prime, the target, and the answer.
import { isTouchDevice } from "./device.js";
import { nextFocusLoss } from "./focus.js";
import { distanceFromLeft, isPressOf, keysOf } from "./keyboard.js";
import { isCorrect, SPOILT } from "./run.js";
import { add, show } from "./screens.js";
import { isPriming, isRating, namedCells, shownPrime, shownTarget, study, texts } from "./study.js";
import { nextFrame, sleep } from "./waiting.js";

const MASK = "#".repeat(study.maskLength);
export const usesButtons = isTouchDevice && !study.keyboardOnly;

/** Tells the style sheet how wide the widest string of any list is. */
export function fitStimuli() {
  const strings = new Set([MASK]);
  for (const row of [...study.rows, ...study.practice].map(namedCells)) {
    strings.add(shownTarget(row));
    if (isPriming) strings.add(shownPrime(row));
  }
  const size = 100;
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `${size}px "Courier New", Courier, monospace`;
  const widest = [...strings].reduce((most, text) => Math.max(most, ruler.measureText(text).width), 1);
  document.documentElement.style.setProperty("--widest", widest / size);
}

function ratingKeys() {
  return Array.from({ length: study.points }, (_, index) => ({ codes: [`Digit${index + 1}`, `Numpad${index + 1}`] }));
}

/** Adds the scale, hidden until the target is shown, and gives its buttons. */
function addScale(stage) {
  const scale = add(stage, "div", "", "scale");
  scale.style.setProperty("--points", study.points);
  scale.style.visibility = "hidden";
  const points = add(scale, "div", "", "points");
  const ends = add(scale, "div", "", "ends");
  add(ends, "span", texts.lowest).dir = "auto";
  add(ends, "span", texts.highest).dir = "auto";
  return Array.from({ length: study.points }, (_, index) => add(points, "button", index + 1));
}

/** Adds an element for a word and one for a pseudoword, each on the side of its key, and gives them. */
export function addAnswers(parent, run, tag) {
  const [first, second] = study.keys.map(distanceFromLeft);
  const isFirstOnRight = first >= second;
  const answers = add(parent, "div", "", "answers");
  const isWordOnRight = run.place.swapped ? !isFirstOnRight : isFirstOnRight;
  if (isWordOnRight) answers.style.flexDirection = "row-reverse";
  return [texts.word, texts.nonword].map((label) => add(answers, tag, label));
}

/** An empty trial screen. */
export function newStage(run) {
  const element = add(show(), "div", "", "stage");
  const stimulus = add(element, "div", "", "stimulus");
  stimulus.dir = "auto";
  if (isRating) return { element, stimulus, keys: ratingKeys(), buttons: addScale(element) };
  const buttons = usesButtons ? addAnswers(element, run, "button") : [];
  return { element, stimulus, keys: keysOf(run), buttons };
}

function median(values) {
  const sorted = [...values].sort((one, other) => one - other);
  return sorted[Math.floor(sorted.length / 2)];
}

const toTenths = (ms) => Math.round(10 * ms) / 10;

/** Shows each [text, ms] for the nearest number of frames. Gives how long the last one took, and one frame. */
async function flash(stimulus, parts, signal) {
  const before = await nextFrame();
  let now = await nextFrame();
  const frameLengths = [now - before];
  let onset = now;
  for (const [text, ms] of parts) {
    if (signal.aborted) break;
    stimulus.textContent = text;
    onset = now;
    do {
      const next = await nextFrame();
      frameLengths.push(next - now);
      now = next;
    } while (now - onset < ms - median(frameLengths) / 2);
  }
  return { lastMs: now - onset, frameMs: median(frameLengths) };
}

/** The first key or button, with its time. A missed deadline has neither. */
function response({ keys, buttons }, signal) {
  const onset = performance.now();
  return new Promise((resolve) => {
    function answer(choice, event, answeredWith) {
      // A busy browser may deliver a press late that came before the target.
      if (event.timeStamp >= onset) resolve({ choice, rt: Math.round(event.timeStamp - onset), answeredWith });
    }
    function onKey(event) {
      const choice = keys.findIndex((key) => isPressOf(key, event));
      if (choice < 0) return;
      event.preventDefault();
      answer(choice, event, "key");
    }
    window.addEventListener("keydown", onKey, { signal });
    // A speeded answer is timed as the finger comes down, like a key.
    const eventName = isRating ? "click" : "pointerdown";
    for (const [choice, button] of buttons.entries()) {
      const onPress = (event) => answer(choice, event, isTouchDevice ? "touch" : "mouse");
      button.addEventListener(eventName, onPress, { signal });
    }
    if (study.timeoutMs) setTimeout(() => resolve({}), study.timeoutMs);
  });
}

async function showAndAnswer(stage, row, signal) {
  const parts = [["+", study.fixationMs]];
  if (isPriming) parts.push([MASK, study.maskMs], [shownPrime(row), study.primeMs]);
  const lasting = parts.filter(([, ms]) => ms > 0);
  const { lastMs, frameMs } = await flash(stage.stimulus, lasting, signal);
  if (signal.aborted) return SPOILT;
  stage.stimulus.textContent = shownTarget(row);
  stage.stimulus.classList.add("target");
  if (isRating) stage.element.querySelector(".scale").style.visibility = "";
  const answer = await response(stage, signal);
  if (!isPriming) return answer;
  return { ...answer, primeMs: toTenths(lastMs), frameMs: toTenths(frameMs) };
}

/** Shows a row and gives its answer, which is SPOILT if the participant left the window. */
export async function present(stage, row) {
  const ended = new AbortController();
  const spoilt = nextFocusLoss().then(() => SPOILT);
  const answer = await Promise.race([showAndAnswer(stage, row, ended.signal), spoilt]);
  ended.abort();
  stage.stimulus.remove();
  stage.element.querySelector(".scale")?.remove();
  return answer;
}

export const isMissed = (answer) => !answer.focusLost && answer.choice === undefined;

export async function giveFeedback(stage, answer, row) {
  let text = isCorrect(answer, row) ? texts.correct : texts.wrong;
  if (isMissed(answer)) text = texts.slow;
  const feedback = add(stage.element, "p", text, "text feedback");
  await sleep(study.feedbackMs);
  feedback.remove();
}
