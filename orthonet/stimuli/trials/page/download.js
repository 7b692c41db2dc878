// A run's data as a CSV file among the downloads.
import { recordsOf } from "./run.js";

const FORMULA = /^\s*[=+\-@]/;
const NUMBER_OR_SIGN = /^[+-]([\d.,]+([eE][+-]?\d+)?%?)?$/;

function quoted(cell) {
  const text = String(cell);
  // A spreadsheet would run a cell that starts like a formula.
  const guarded = FORMULA.test(text) && !NUMBER_OR_SIGN.test(text) ? `'${text}` : text;
  return `"${guarded.replaceAll('"', '""')}"`;
}

function toCsv(records) {
  const names = Object.keys(records[0]);
  const rows = records.map((record) => names.map((name) => record[name]));
  return [names, ...rows].map((cells) => `${cells.map(quoted).join(",")}\n`).join("");
}

export function download(run) {
  const name = run.participant.replace(/[^\p{L}\p{N}_-]/gu, "_");
  const time = new Date().toISOString().slice(0, 19).replace(/\D/g, "");
  const link = document.createElement("a");
  link.download = `${name}_${time}.csv`;
  link.href = URL.createObjectURL(new Blob([toCsv(recordsOf(run))], { type: "text/csv" }));
  link.click();
}
