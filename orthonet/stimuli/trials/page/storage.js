// Runs are stored in the browser, so that they outlive a reload or a closed page.
// Where localStorage is blocked or full, the tab's history holds its run, which outlives a reload only.
import { SPOILT } from "./run.js";
import { study } from "./study.js";

const ANY_STUDY = "orthonet-run:";
const THIS_STUDY = `${ANY_STUDY}${study.id}:`;

let isInStorage = true;
/** Whether the run that was last stored would outlive a closed page. */
export const outlivesClosing = () => isInStorage;

function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

/** [key, run] for each stored run whose key starts so, the oldest first. */
function storedUnder(prefix) {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(prefix))
      .map((key) => [key, read(key)])
      .filter(([, run]) => run?.startTime)
      .sort(([, one], [, other]) => one.startTime.localeCompare(other.startTime));
  } catch {
    return [];
  }
}

/** Where there is no room, the oldest runs go whose data were sent or downloaded whole. */
function write(key, run) {
  for (;;) {
    try {
      localStorage.setItem(key, JSON.stringify(run));
      return true;
    } catch {
      const spare = storedUnder(ANY_STUDY).find(([other, stored]) => other !== key && stored.isDelivered);
      if (!spare) return false;
      localStorage.removeItem(spare[0]);
    }
  }
}

function noteInHistory(state) {
  try {
    history.replaceState(state, "");
  } catch {
    // Safari limits how often this may be called. The next trial tries again.
  }
}

/** Stores a run. False if another window has taken it over, and this one must stop. */
export function store(run) {
  const key = THIS_STUDY + run.id;
  if (read(key)?.revision > run.revision) return false;
  run.revision += 1;
  isInStorage = write(key, run);
  if (!isInStorage) noteInHistory({ key, run });
  else if (history.state?.key !== key || history.state.run) noteInHistory({ key });
  return true;
}

/** A trial that was on the screen when the page went has been seen, so it is not shown again. */
function withCutOffTrial(run) {
  if (!run.isShowing) return run;
  return { ...run, answers: [...run.answers, SPOILT], isShowing: false };
}

/** The latest state of a run, or null. */
export function storedRun(id) {
  const key = THIS_STUDY + id;
  const stored = read(key);
  const inHistory = history.state?.key === key ? history.state.run : null;
  const latest = inHistory?.revision > (stored?.revision ?? 0) ? structuredClone(inHistory) : stored;
  return latest && withCutOffTrial(latest);
}

/** The run that this tab had before it was reloaded, or null. */
export function runOfThisTab() {
  const key = history.state?.key;
  return key?.startsWith(THIS_STUDY) ? storedRun(key.slice(THIS_STUDY.length)) : null;
}

/** This experiment's runs in this browser, the newest first. */
export function storedRuns() {
  return storedUnder(THIS_STUDY)
    .map(([, run]) => storedRun(run.id))
    .reverse();
}
