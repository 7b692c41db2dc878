// A tool's page: its form, and beside it the job or the result.
import { button, fill, h, listOf, messageBox } from "./dom.js";
import { drawField } from "./fields.js";
import { busyBox, drawResult } from "./result.js";
import { ask, catalogue, keepForm, refresh, study } from "./study.js";
import { drawTerms } from "./terms.js";

// Errors that the server gave before any job began, and the jobs whose errors were dealt with.
const refusals = {};
const dismissed = new Set();

export function toolPage(tool) {
  let values = study.forms[tool.name] ?? { ...tool.start };
  let chosen;
  const seen = { error: undefined, result: undefined, model: study.model };
  const job = () => study.jobs[tool.name];
  const error = () => refusals[tool.name] ?? (dismissed.has(job()?.name) || job()?.running ? null : job()?.error) ?? null;

  const form = {
    set(name, value, { draw = false, focus = document.activeElement.id, added = false } = {}) {
      keepForm(tool.name, (values = { ...values, [name]: value }));
      if (draw) drawFields(focus || `field-${name}`);
      if (draw && name === tool.source && value && tool.name === "preview" && (added || !job()?.running)) form.run(values);
    },
    fail(problem) {
      refusals[tool.name] = problem;
      update();
    },
    /** Without a `model` it is the study's, and with an empty one the built-in model. */
    async run(given, model) {
      keepForm(tool.name, (values = given));
      dismissed.add(job()?.name);
      refusals[tool.name] = chosen = null;
      drawFields(document.activeElement.id);
      try {
        await ask("POST", `/api/run/${tool.name}${model === undefined ? "" : `?model=${encodeURIComponent(model)}`}`, values);
        await refresh();
      } catch (problem) {
        form.fail(problem);
      }
    },
    /** Conditions add up, and any other answer takes the place of what was there. */
    answer(answer, base = values, model = undefined) {
      const where = "where" in answer && { where: [...listOf(base.where), ...listOf(answer.where)] };
      const replaced = "formula" in answer && { response: "", factors: [], covariates: [] };
      const known = Object.entries({ ...base, ...replaced, ...answer, ...where }).filter(([name]) => tool.fields.some((field) => field.name === name));
      form.run(Object.fromEntries(known), model);
    },
  };

  const [common, rare, loose] = [h("div"), h("div"), h("div")];
  const more = h("details", {}, h("summary", {}, "More options"), rare);
  const variables = h("datalist", { id: "variables" });

  async function suggest() {
    const names = [tool.source, "pool", "norms"].flatMap((name) => listOf(values[name]));
    const key = names.join();
    if (variables.dataset.key === key) return;
    variables.dataset.key = key;
    const found = await Promise.all(names.map((name) => ask("GET", `/api/columns?name=${encodeURIComponent(name)}`).catch(() => ({ columns: [] }))));
    const measures = catalogue.measures.filter((measure) => measure.numeric && tool.name !== "trials");
    fill(variables, found.flatMap((entry) => entry.columns).map((name) => h("option", { value: name })), measures.map((entry) => h("option", { value: entry.name }, entry.title)));
  }

  function drawFields(focus) {
    const problem = error();
    const box = problem && messageBox("error", problem, form.answer);
    // A question about the file, or an error that names no field, is about the tool's input.
    const isQuestion = problem?.choices?.some((choice) => choice.values[problem.field] !== "");
    const fieldOf = (name) => tool.fields.find((field) => field.name === name);
    const about = (!isQuestion && fieldOf(problem?.field)) || fieldOf(tool.source);
    const draw = (field) => drawField(field, tool, values[field.name], form, field === about && box);
    fill(common, tool.fields.filter((field) => field.common).map(draw));
    fill(rare, tool.fields.filter((field) => !field.common).map(draw));
    fill(loose, !about && box);
    const used = tool.fields.filter((field) => !field.common && listOf(values[field.name]).some((each) => each !== "" && each !== field.default));
    more.firstChild.textContent = `More options${used.length ? ` (set: ${used.map((field) => field.label).join(", ")})` : ""}`;
    if (box && about && !about.common) more.open = true;
    if (focus) document.getElementById(focus)?.focus();
    suggest();
    return box;
  }

  const example = () => {
    const typed = ![tool.start, tool.example].some((preset) => JSON.stringify(preset) === JSON.stringify(values));
    if (!typed || confirm("Replace what is in this form with the example?")) form.run({ ...tool.example }, "");
  };
  const submit = h("button", { class: "primary" }, tool.button);
  const onsubmit = (event) => {
    event.preventDefault();
    form.run(values);
  };
  const clear = () => {
    keepForm(tool.name, (values = { ...tool.start }));
    dismissed.add(job()?.name);
    refusals[tool.name] = null;
    drawFields();
  };
  const side = h(
    "form",
    { class: "side", novalidate: true, onsubmit },
    h("div", { class: "fields" }, h("h1", {}, tool.title), h("p", { class: "soft" }, tool.about), loose, common, more, drawTerms(tool.screen), variables),
    h("div", { class: "actions row" }, submit, button("Try an example", example, { class: "link" }), button("Clear", clear, { class: "link" })),
  );
  const busy = busyBox(tool);
  const output = h("section", { class: "output", "aria-label": "Result" });

  function update() {
    busy.update(job());
    submit.disabled = Boolean(job()?.running);
    if (seen.model !== study.model) values = study.forms[tool.name] ?? values;
    if (seen.error !== JSON.stringify(error()) || seen.model !== study.model) {
      seen.error = JSON.stringify(error());
      seen.model = study.model;
      drawFields(document.activeElement.id)?.scrollIntoView({ block: "center" });
    }
    const results = study.results.filter((result) => result.tool === tool.name).reverse();
    const result = results.find((made) => made.name === chosen) ?? results[0];
    const state = [result?.name, results.length, study.model, !result && job()?.running].join();
    if (state === seen.result) return;
    seen.result = state;
    const choose = (name) => {
      chosen = name;
      update();
      document.getElementById("result").focus();
    };
    const replacing = output.contains(document.activeElement);
    const empty = !job()?.running && h("div", { class: "empty" }, h("h2", {}, "No result yet"), h("p", { class: "soft" }, `Fill in the form and press “${tool.button}”.`), button("Try an example", example));
    fill(output, busy.node, result ? drawResult(result, results, tool, form, choose) : empty);
    if (replacing && document.activeElement === document.body) document.getElementById("result")?.focus();
  }

  return { node: h("div", { class: "panes" }, side, output), update };
}
