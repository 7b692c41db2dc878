// What `orthonet trials` wrote into the page: the settings, the texts and every list.

export const study = JSON.parse(document.getElementById("study").textContent);
export const texts = study.texts;
export const isRating = study.task === "rating";
export const isPriming = study.task === "priming";

/** A text of the page, with its {names} filled in. */
export function filled(text, values) {
  return text.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

/** A row's cells, by the names of their columns. */
export function namedCells(cells) {
  return Object.fromEntries(study.columns.map((name, column) => [name, cells[column]]));
}

/** A string in the case that it is shown in: "lower", "upper" or "as-is". */
function cased(text, style) {
  if (style === "lower") return text.toLocaleLowerCase(study.language);
  // The usual capitals of ß are two letters.
  if (style === "upper") return text.replaceAll("ß", "ẞ").toLocaleUpperCase(study.language);
  return text;
}

export const shownTarget = (row) => cased(row.item, study.targetCase);
export const shownPrime = (row) => cased(row[study.primeColumn], study.primeCase);
