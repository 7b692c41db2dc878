// After the last trial: the data are made safe, and only then is the participant sent on.
import { markFinished } from "./batch.js";
import { download } from "./download.js";
import { completionAddress } from "./link.js";
import { addButton, show } from "./screens.js";
import { endInPlace, upload } from "./server.js";
import { askBeforeLeaving, storeOrStop } from "./session.js";
import { study, texts } from "./study.js";

// An upload that takes longer than this has most likely failed.
const SLOW_UPLOAD_MS = 8000;

async function markDelivered(run) {
  run.isDelivered = true;
  await storeOrStop(run);
}

function offerUnsentFile(run) {
  const display = show(texts.unsent);
  addButton(display, texts.save_now, () => download(run));
}

export async function endOnJatos(jatos, run) {
  show(texts.sending);
  const warning = setTimeout(() => offerUnsentFile(run), SLOW_UPLOAD_MS);
  await upload(jatos, run);
  clearTimeout(warning);
  await storeOrStop(run);
  show(texts.sending);
  await markFinished(jatos, run);
  if (study.completionUrl) await endInPlace(jatos, true, "Finished.");
  await markDelivered(run);
  askBeforeLeaving(false);
  show(texts.end, texts.sent);
  if (study.completionUrl) location.assign(completionAddress(study.completionUrl, run));
  else jatos.endStudy();
}

export async function endWithFile(run) {
  askBeforeLeaving(false);
  download(run);
  await markDelivered(run);
  const display = show(texts.end, texts.saved);
  addButton(display, texts.save, () => download(run));
  // A page cannot know that a download worked, so the participant says so.
  if (study.completionUrl) {
    addButton(display, texts.complete, () => location.assign(completionAddress(study.completionUrl, run)));
  }
}
