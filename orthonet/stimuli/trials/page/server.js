// JATOS: finding it, sending rows, and ending the study. It follows jatos.js, version 3.11.
import { recordsOf } from "./run.js";
import { add, show } from "./screens.js";
import { store } from "./storage.js";
import { texts } from "./study.js";
import { forever, sleep, succeeds } from "./waiting.js";

const RETRY_MS = 2000;
// jatos.js would wait up to two minutes before it opens a lost batch channel again.
const LONGEST_REOPENING_MS = 4000;
// Every run of such a link has the same worker.
const SHARED_WORKERS = ["PersonalMultiple", "Jatos"];

function loadScript(address) {
  return new Promise((resolve) => {
    Object.assign(add(document.head, "script"), { onload: resolve, onerror: resolve, src: address });
  });
}

/** JATOS serves jatos.js beside the page. Anywhere else this gives null. */
export async function findJatos() {
  const isOnJatos = location.protocol.startsWith("http") && location.pathname.includes("/publix/");
  if (isOnJatos) show(texts.connecting);
  if (!window.jatos && location.protocol.startsWith("http")) await loadScript("jatos.js");
  const jatos = window.jatos;
  // Going on without the server would leave the data on the participant's computer.
  if (!jatos) return isOnJatos ? forever() : null;
  jatos.channelOpeningBackoffTimeMax = LONGEST_REOPENING_MS;
  await new Promise((resolve) => jatos.onLoad(resolve));
  // onLoad is called even if the study's data could not be fetched.
  return jatos.urlQueryParameters ? jatos : forever();
}

/** The id of a participant whose link has none. */
export function idOnJatos(jatos) {
  if (SHARED_WORKERS.includes(jatos.workerType)) return `${jatos.workerId}_${jatos.studyResultId}`;
  return String(jatos.workerId);
}

/** What stays the same over reloads, and changes when the study's link is opened anew. */
export const resultOf = (jatos) => String(jatos.studyResultUuid ?? jatos.studyResultId);
export const batchOf = (jatos) => (jatos ? String(jatos.batchId) : null);

/** Sends a run's rows to this result from now on. A new result gets them all, so that it is whole by itself. */
export function attach(jatos, run) {
  if (run.result === resultOf(jatos)) return;
  run.batch = batchOf(jatos);
  run.result = resultOf(jatos);
  run.sent = 0;
  run.ids = { ...run.ids, jatos_worker_id: jatos.workerId, jatos_result_id: jatos.studyResultId };
}

async function sendUnsent(jatos, run) {
  while (run.sent < run.answers.length) {
    const records = recordsOf(run, run.sent);
    const lines = records.map((record) => `${JSON.stringify(record)}\n`).join("");
    if (await succeeds(jatos.appendResultData(lines))) {
      run.sent += records.length;
    } else {
      await sleep(RETRY_MS);
    }
    // The window that has taken the run over sends the rest.
    if (!store(run)) return;
  }
}

let uploads = Promise.resolve();

/** Sends the rows that the server lacks, and resolves once it has them, however many tries that takes. */
export function upload(jatos, run) {
  uploads = uploads.then(() => sendUnsent(jatos, run));
  return uploads;
}

/** Ends the study and stays on the page, so that JATOS's own end address is not followed. */
export async function endInPlace(jatos, successful, message) {
  // Older servers have it under the second name only.
  const end = jatos.endStudyWithoutRedirect ?? jatos.endStudyAjax;
  if (await succeeds(end(successful, message))) return;
  // jatos.js tries to end a study only once, so its request is repeated here.
  const address = `../end?${new URLSearchParams({ successful, message })}`;
  const headers = { "X-Requested-With": "XMLHttpRequest" };
  for (;;) {
    await sleep(RETRY_MS);
    const response = await fetch(address, { headers }).catch(() => null);
    if (response && response.status < 500) return;
  }
}
