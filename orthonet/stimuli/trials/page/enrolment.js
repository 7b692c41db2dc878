// Before the instructions: consent, the participant's id, and whether they have a run to go on with.
import { isTouchDevice } from "./device.js";
import { download } from "./download.js";
import { waitForKey } from "./keyboard.js";
import { newRun, trialCount } from "./run.js";
import { addButton, addMinorButton, add, askId, choose, show } from "./screens.js";
import { batchOf, endInPlace, idOnJatos, resultOf } from "./server.js";
import { runOfThisTab, storedRun, storedRuns } from "./storage.js";
import { filled, study, texts } from "./study.js";
import { forever } from "./waiting.js";

/** A tablet may have a keyboard, which a press of its space bar proves. */
export async function requireKeyboard() {
  if (!study.keyboardOnly || !isTouchDevice) return;
  show(texts.keyboard);
  await waitForKey({ codes: ["Space"] });
}

/** Another window may have gone on with a run while this one showed it. */
const latestState = (run) => storedRun(run.id) ?? run;

function progressOf(run) {
  return filled(texts.progress, { participant: run.participant, done: run.answers.length, total: trialCount(run) });
}

/** Lets the researcher save any run that this browser holds, such as that of someone who left. */
function offerStoredRuns(display) {
  const runs = storedRuns().filter((run) => run.answers.length > 0);
  if (runs.length === 0) return;
  const opener = addMinorButton(display, texts.stored, () => {
    const list = opener.parentElement;
    opener.remove();
    for (const run of runs) {
      const label = `${new Date(run.startTime).toLocaleString()} · ${progressOf(run)}`;
      addButton(add(list, "div"), label, () => download(latestState(run)));
    }
  });
}

/** Shows how far a run got, and gives which of these buttons was pressed. */
function askAbout(run, buttons, jatos) {
  const display = show(texts.returning, progressOf(run));
  // Nothing has the focus, so that no stray key takes up another person's run.
  const choice = choose(display, buttons, { focused: false });
  if (!jatos && run.answers.length > 0) addMinorButton(display, texts.save_now, () => download(latestState(run)));
  return choice;
}

async function requireConsent(jatos) {
  if (!texts.consent) return;
  const display = show(texts.consent);
  // Nothing has the focus, so that no stray key gives consent.
  const choice = choose(display, ["agree", "decline"], { focused: false });
  if (!jatos) offerStoredRuns(display);
  if ((await choice) === "agree") return;
  show(texts.declined);
  if (jatos) await endInPlace(jatos, false, "Consent was declined.");
  await forever();
}

/** The stored run that is likely to be this visitor's, before they have typed anything. */
function likelyRun(jatos, link) {
  const runs = [runOfThisTab(), ...storedRuns()].filter((run) => run && run.batch === batchOf(jatos));
  const reloaded = jatos && runs.find((run) => run.result === resultOf(jatos));
  if (reloaded) return reloaded;
  if (link.participant) return runs.find((run) => run.participant === link.participant);
  // After a whole run, the next visitor is the next participant.
  const latest = jatos ? runs[0] : runOfThisTab();
  return latest?.isDelivered ? undefined : latest;
}

async function runOfTypedId(link) {
  for (;;) {
    const display = show();
    const typed = askId(display);
    offerStoredRuns(display);
    const id = await typed;
    const earlier = storedRuns().find((run) => run.participant === id && run.batch === null);
    const choice = earlier ? await askAbout(earlier, ["resume", "restart", "other_id"], null) : "restart";
    if (choice === "resume") return latestState(earlier);
    if (choice === "restart") return newRun(id, link.ids);
  }
}

/** This visitor's run, new or stored. A new one never replaces a stored one. */
export async function enrol(jatos, link) {
  const earlier = likelyRun(jatos, link);
  if (earlier) {
    const isSurelyTheirs = jatos && (link.isRecruited || earlier.result === resultOf(jatos));
    const choice = isSurelyTheirs ? "resume" : await askAbout(earlier, ["resume", "restart"], jatos);
    if (choice === "resume") return latestState(earlier);
  }
  await requireConsent(jatos);
  if (link.participant) return newRun(link.participant, link.ids);
  return jatos ? newRun(idOnJatos(jatos), link.ids) : runOfTypedId(link);
}
