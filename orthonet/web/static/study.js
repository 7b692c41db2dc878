// The server's study, and the only way to it.
import { listOf } from "./dom.js";

export const catalogue = {};
export const study = {};
export const changes = new EventTarget();
const offline = document.getElementById("offline");
const POLL_MS = 300;

/** A mistake is thrown as the server's message: {text, field, choices}. */
export async function ask(method, path, body) {
  const json = body !== undefined && !(body instanceof FormData);
  let response;
  try {
    response = await fetch(path, { method, body: json ? JSON.stringify(body) : body, headers: json ? { "Content-Type": "application/json" } : {} });
  } catch {
    response = null;
  }
  offline.hidden = response !== null && response.status !== 403;
  if (!offline.hidden) {
    offline.textContent = "orthonet has stopped. Start it again, and open the address that it prints. Your files and results are saved.";
    throw { text: "orthonet has stopped." };
  }
  if (!response.ok) throw await response.json().catch(() => ({ text: "That failed. The window where orthonet started says why." }));
  return response.json();
}

let timer;
let asked = 0;

export async function refresh() {
  const turn = ++asked;
  const found = await ask("GET", "/api/study");
  if (turn !== asked) return;
  // What is typed here is newer than what the server has.
  Object.assign(study, found, { forms: study.forms ?? found.forms });
  changes.dispatchEvent(new Event("change"));
  clearTimeout(timer);
  if (Object.values(study.jobs).some((job) => job.running)) timer = setTimeout(() => refresh().catch(() => {}), POLL_MS);
}

const unsaved = new Set();

/** Keeps a form's values in the study. They are sent one request at a time, so the last one stays. */
export async function keepForm(name, values) {
  study.forms[name] = values;
  if (unsaved.has(name)) return;
  unsaved.add(name);
  let sent;
  while (sent !== JSON.stringify(study.forms[name])) {
    sent = JSON.stringify(study.forms[name]);
    await ask("PUT", `/api/forms/${name}`, study.forms[name]).catch((error) => {
      if (!offline.hidden) return;
      offline.hidden = false;
      offline.textContent = `What you typed was not saved. ${error.text}`;
    });
  }
  unsaved.delete(name);
}

/** Adds [path, File] pairs to the study, and gives the name of the new file or folder. */
export async function upload(files) {
  const { upload: bytes, files: most } = catalogue.limits;
  if (files.length > most || files.reduce((sum, [, file]) => sum + file.size, 0) > bytes) {
    throw { text: catalogue.too_large };
  }
  const body = new FormData();
  for (const [path, file] of files) body.append("files", file, path);
  const { name } = await ask("POST", "/api/files", body);
  await refresh();
  return name;
}

export const uploadText = (name, text) => upload([[name, new Blob([text])]]);
export const toolOf = (name) => catalogue.tools.find((tool) => tool.name === name);
export const measureOf = (name) => catalogue.measures.find((measure) => measure.name === name);
export const titleOf = (result) => `${result.number}. ${toolOf(result.tool)?.title ?? result.tool}`;

const languages = new Intl.DisplayNames("en", { type: "language" });

export function corpusTitle(corpus = "cmu_wsj") {
  if (corpus === "cmu_wsj") return "English";
  return corpus.startsWith("wordfreq:") ? languages.of(corpus.slice(9)) : corpus.replace(/^files\//, "");
}

/** A result's language: that of its corpus if one was chosen, or else what its table states. */
export function languageTitle({ values, language }) {
  if (!values.corpus && language && language !== "und") return languages.of(language);
  return corpusTitle(values.corpus);
}

const OF_THE_DATA = ["item", "rating", "participant", "scale", "where", "trim", "items", "as_is", "keep_errors", "accuracy", "keep_mistimed", "sheet", "encoding", "language"];
const OF_THE_LANGUAGE = ["corpus", "language", "vowels"];

/** Values from one form, for those fields of another that mean the same there. */
export function carried(values, tool) {
  const shared = tool.screen === "analyse" ? OF_THE_DATA : OF_THE_LANGUAGE;
  const names = tool.fields.map((field) => field.name).filter((name) => shared.includes(name));
  const found = Object.fromEntries(names.map((name) => [name, values[name] ?? ""]));
  // An exclusion stays, unless another takes its place.
  for (const name of ["where", "trim"]) if (found[name] === "") delete found[name];
  // The experiment takes no corpus, and a stored table may lack the column that states its language.
  const [corpus] = listOf(values.corpus);
  if (tool.name === "trials" && corpus?.startsWith("wordfreq:")) found.language = corpus.slice("wordfreq:".length);
  return found;
}
