// What the study's link says: who the participant is, and which list they get.

const ID_COLUMNS = {
  prolific_pid: ["prolific_pid"],
  prolific_study_id: ["study_id"],
  prolific_session_id: ["session_id"],
  sona_id: ["sona_id", "survey_code"],
};
// Prolific and SONA put an id in the place of %NAME%. Where that is left, it is nobody's id.
const UNFILLED = /%[A-Z_]+%/;

/** Reads the link's parameters, whatever their case. An empty one counts as absent. */
export function readLink(parameters) {
  const given = new Map();
  for (const [name, value] of Object.entries(parameters)) {
    const text = String(value).trim();
    if (text && !UNFILLED.test(text)) given.set(name.toLowerCase(), text);
  }
  const ids = {};
  for (const [column, names] of Object.entries(ID_COLUMNS)) {
    const name = names.find((candidate) => given.has(candidate));
    if (name) ids[column] = given.get(name);
  }
  const recruitedAs = ids.prolific_pid ?? ids.sona_id;
  return {
    participant: given.get("participant") ?? recruitedAs,
    isRecruited: recruitedAs !== undefined,
    list: given.get("list"),
    ids,
  };
}

/** The address that gives this participant their payment or credit. */
export function completionAddress(template, run) {
  const address = new URL(template.replaceAll("{participant}", encodeURIComponent(run.participant)));
  // SONA shows its address with survey_code=XXXX.
  if (address.searchParams.has("survey_code")) {
    address.searchParams.set("survey_code", run.ids.sona_id ?? run.participant);
  }
  return address.href;
}
