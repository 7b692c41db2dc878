// Balanced lists on JATOS. The batch session has an entry for each run, which holds no participant's id.
// JATOS refuses a change that was made from an outdated session, so two runs cannot both take the last free place.
import { KEY_ORDERS, LISTS } from "./lists.js";
import { study } from "./study.js";
import { sleep, succeeds } from "./waiting.js";

const PREFIX = `orthonet-${study.id}-`;
const DROPOUT_MS = study.dropoutMinutes * 60_000;
const RENEWAL_MS = DROPOUT_MS / 20;
// Some networks block the batch channel, and their participants cannot wait for ever.
const PATIENCE_MS = 30_000;
const LONGEST_RETRY_MS = 500;

let clockError = 0;
let lastRenewal = -Infinity;
const serverTime = () => Date.now() - clockError;

/** A participant's clock may be hours out, so times are the server's. */
export async function readServerClock() {
  const response = await fetch("jatos.js", { method: "HEAD", cache: "no-store" }).catch(() => null);
  const time = Date.parse(response?.headers.get("Date"));
  if (!Number.isNaN(time)) clockError = Date.now() - time;
}

/** The other runs that have finished, or that answered lately. */
function heldPlaces(jatos, run) {
  return Object.entries(jatos.batchSession.getAll() ?? {})
    .filter(([name]) => name.startsWith(PREFIX) && name !== PREFIX + run.id)
    .map(([, entry]) => entry)
    .filter((entry) => entry.finished || serverTime() - entry.lastSeen < DROPOUT_MS);
}

/** The options that have the lowest count. */
function fewest(options, countOf) {
  const lowest = Math.min(...options.map(countOf));
  return options.filter((option) => countOf(option) === lowest);
}

function emptiestPlace(held, askedList) {
  const count = (test) => held.filter(test).length;
  const lists = askedList ? [askedList] : Array.from({ length: LISTS }, (_, index) => index + 1);
  const emptiestLists = fewest(lists, (number) => count((entry) => entry.list === number));
  // Of two lists that are equally full, the one with more runs under way may yet lose more.
  const [list] = fewest(emptiestLists, (number) => count((entry) => entry.list === number && entry.finished));
  const rarestInList = fewest(KEY_ORDERS, (order) => count((entry) => entry.list === list && entry.swapped === order));
  const [swapped] = fewest(rarestInList, (order) => count((entry) => entry.swapped === order));
  return { list, swapped, assignment: "batch" };
}

function writeEntry(jatos, run, { list, swapped }, finished) {
  return succeeds(jatos.batchSession.set(PREFIX + run.id, { list, swapped, finished, lastSeen: serverTime() }));
}

/** The first result of `attempt` that is not false, or false when patience runs out. */
async function retried(attempt) {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    const result = await attempt();
    if (result || performance.now() > deadline) return result;
    // Runs that collided must not try again at the same moment.
    await sleep(Math.random() * LONGEST_RETRY_MS);
  }
}

/** Takes a place in the emptiest list. False if the batch session cannot be reached. */
export function takePlace(jatos, run, askedList) {
  return retried(async () => {
    const place = emptiestPlace(heldPlaces(jatos, run), askedList);
    if (!(await writeEntry(jatos, run, place, false))) return false;
    lastRenewal = serverTime();
    return place;
  });
}

/** Says now and then that the run is still going on. After a failure, the next answer tries again. */
export async function keepPlace(jatos, run) {
  if (serverTime() - lastRenewal < RENEWAL_MS) return;
  if (await writeEntry(jatos, run, run.place, false)) lastRenewal = serverTime();
}

export function markFinished(jatos, run) {
  return retried(() => writeEntry(jatos, run, run.place, true));
}
