// Strings that are measured as they are typed.
import { button, fill, h, messageBox } from "./dom.js";
import { ask, catalogue, keepForm, measureOf, refresh, study, uploadText } from "./study.js";
import { drawTerms } from "./terms.js";

const EXAMPLE = "blick\nbnick\nphocks\ntabqle\nflorpish\ngarden";
const HEADINGS = { ipa: "Said as", homophone: "Sounds like", P: "P", n: "N", old20: "OLD20", zipf: "Zipf" };
const NEAREST = 8;
const SLOW_MS = 600;
// From so many SDs above the letters of words, a letter is shaded once more.
const ODD = [1.5, 2.5, 3.5];

function letters(row) {
  const level = ({ oddness }) => ODD.filter((least) => oddness >= least).length;
  const text = (step) => (step.letter === "(end)" ? "·" : step.letter);
  const odd = row.letters.filter(level).map((step) => step.letter);
  const shown = row.letters.filter((step) => step.letter !== "(end)" || level(step));
  return [
    h("span", { class: "letters" }, shown.map((step) => h("span", { class: `odd${level(step)}`, title: `Oddness ${step.oddness.toFixed(1)}` }, text(step)))),
    odd.length > 0 && h("span", { class: "unseen" }, `, odd at ${odd.join(", ")}`),
  ];
}

function drawRows({ measures, rows }) {
  const value = (name, cell) => (typeof cell === "number" ? cell.toFixed(name === "n" ? 0 : 2) : name === "ipa" ? `/${cell}/` : cell);
  const line = (row) => {
    if (row.fault) return h("tr", {}, h("th", { scope: "row" }, row.item.slice(0, 70)), h("td", { colspan: measures.length + 1 }, messageBox("error", { text: `The model cannot read this string (${row.fault}).` })));
    const nearest = row.neighbours.filter(([, edits]) => edits === row.neighbours[0][1]);
    const edits = `${nearest[0][1]} edit${nearest[0][1] > 1 ? "s" : ""}`;
    const cells = measures.map((name) => h("td", {}, value(name, row[name])));
    return h("tr", {}, h("th", { scope: "row" }, letters(row)), cells, h("td", {}, nearest.slice(0, NEAREST).map(([word]) => word).join(", "), nearest.length > NEAREST && " and more", h("span", { class: "soft" }, ` (${edits})`)));
  };
  const headings = measures.map((name) => h("th", { scope: "col", title: measureOf(name).meaning }, HEADINGS[name] ?? measureOf(name).title));
  return [
    h("table", { class: "explored" }, h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "String"), headings, h("th", { scope: "col" }, "Nearest words"))), h("tbody", {}, rows.map(line))),
    h("p", { class: "help" }, "The darker a letter, the odder the model finds it there. A dot is an odd place to end. Wordlikeness is 0 for an average word, and below −3 for a string odder than almost any."),
  ];
}

export function explorePage() {
  const text = h("textarea", { id: "strings", rows: 7, spellcheck: "false", autocapitalize: "none", "aria-describedby": "strings-help", oninput: () => measure() });
  text.value = study.forms.explore?.text ?? "";
  const problem = h("div");
  const output = h("section", { class: "output", "aria-label": "Result", tabindex: 0 });
  const example = () => {
    if (!text.value.includes(EXAMPLE)) text.value = `${text.value}\n${EXAMPLE}`.trim();
    measure();
  };
  const empty = h("div", { class: "empty" }, h("h2", {}, "Type a word or a nonword"), h("p", { class: "soft" }, "You will see at once how word-like it is, how it sounds and which letters are odd."), button("Try an example", example));
  let [asking, slow, model, measures] = [false, 0, undefined, []];

  async function measure() {
    keepForm("explore", { text: text.value });
    const loading = () => asking && text.value.trim() && fill(output, h("div", { class: "busy row", role: "status" }, "Loading the model…", h("progress", { "aria-label": "Progress" })));
    clearTimeout(slow);
    slow = setTimeout(loading, SLOW_MS);
    if (asking) return;
    asking = true;
    // Whatever was typed meanwhile is measured next.
    for (let sent; sent !== `${model} ${text.value}`; ) {
      sent = `${model} ${text.value}`;
      try {
        const found = await ask("POST", "/api/explore", { text: text.value });
        measures = found.measures;
        fill(output, found.rows.length ? drawRows(found) : empty);
        fill(problem);
      } catch (error) {
        fill(problem, messageBox("error", error));
        fill(output);
      }
      text.setAttribute("aria-invalid", problem.hasChildNodes());
    }
    asking = false;
  }

  async function keep() {
    const strings = text.value.split(/[\s,]+/).filter(Boolean);
    if (!strings.length) return text.focus();
    const values = { items: await uploadText("explored.txt", `item\n${strings.join("\n")}\n`), item: "item", measures, skip_unreadable: true };
    await keepForm("score", values);
    await ask("POST", "/api/run/score", values).then(refresh).then(() => (location.hash = "score"), (error) => fill(problem, messageBox("error", error)));
  }

  const side = h(
    "div",
    { class: "side" },
    h(
      "div",
      { class: "fields" },
      h("h1", {}, "Explore strings"),
      h("div", { class: "field" }, h("label", { for: "strings" }, "Strings"), text, h("div", { id: "strings-help" }, problem, h("p", { class: "help" }, `Up to ${catalogue.limits.explored}, with spaces or new lines between.`))),
      drawTerms("explore", ["wordlikeness", "P", "n", "old20", "zipf"]),
    ),
    h("div", { class: "actions row" }, button("Keep as a table", keep, { class: "primary" }), button("Try an example", example, { class: "link" })),
  );
  fill(output, !text.value.trim() && empty);
  const update = () => {
    if (model === study.model) return;
    model = study.model;
    measure();
  };
  return { node: h("div", { class: "panes narrow" }, side, output), update };
}
