// A finished result, and a job on its way to one.
import { button, counted, fill, h, listOf, messageBox } from "./dom.js";
import { ask, carried, catalogue, keepForm, languageTitle, refresh, study, titleOf, uploadText } from "./study.js";
import { drawTable } from "./table.js";

const REPORTS = { select: "Balance", match: "Balance", preview: "What was read", train: "Accuracy" };
// The ticks of each result, which stay while another screen is open.
const ticked = {};

function curve(points) {
  const [last] = points.at(-1);
  const top = Math.max(...points.map(([, loss]) => loss));
  const place = ([step, loss]) => `${50 + (440 * step) / last},${180 - (170 * loss) / top}`;
  return h(
    "svg",
    { class: "curve", viewBox: "0 0 500 215", role: "img", "aria-label": "The error falls as the model learns" },
    h("path", { d: "M50 10V180H490" }),
    h("polyline", { points: points.map(place).join(" ") }),
    h("text", { x: 44, y: 16, "text-anchor": "end" }, top.toFixed(1)),
    h("text", { x: 44, y: 184, "text-anchor": "end" }, "0"),
    h("text", { x: 490, y: 197, "text-anchor": "end" }, last),
    h("text", { x: 270, y: 205, "text-anchor": "middle" }, "Batches of words"),
    h("text", { transform: "translate(22 95) rotate(-90)", "text-anchor": "middle" }, "Error per letter"),
  );
}

/** The box that shows a tool's job. `update` redraws only what changes, so that Cancel keeps the focus. */
export function busyBox(tool) {
  const stage = h("span", { role: "status" });
  const bar = h("progress", { "aria-label": "Progress" });
  const plot = h("div");
  const cancel = () => ask("DELETE", `/api/run/${tool.name}`).then(refresh);
  const node = h("div", { class: "busy" }, h("div", { class: "row" }, stage, bar, button("Cancel", cancel)), plot);
  const update = (job) => {
    node.hidden = !job?.running;
    const [name, done, total] = job?.progress ?? ["Working", 0, 0];
    const text = done < total ? `${name[0].toUpperCase()}${name.slice(1)}…` : "Working…";
    if (stage.textContent !== text) stage.textContent = text;
    if (done > 0 && done < total) bar.value = done / total;
    else bar.removeAttribute("value");
    fill(plot, job?.points.length > 1 && curve(job.points));
  };
  return { node, update };
}

export async function useModel(result) {
  await ask("PUT", "/api/model", { model: result?.gives.model ?? null });
  for (const tool of catalogue.tools.filter(({ screen }) => !["analyse", "models"].includes(screen))) {
    await keepForm(tool.name, { ...(study.forms[tool.name] ?? tool.start), ...carried(result?.values ?? {}, tool) });
  }
  await refresh();
}

/** A button for each tool that can take this result, which opens its form with the result in it. */
function nextSteps(result) {
  const given = result.gives.stimuli ?? result.gives.data ?? (result.tool === "preview" && result.values.ratings);
  const givenTo = (tool) => (tool.source === "lists" ? result.gives.lists : given);
  const takers = catalogue.tools.filter((tool) => givenTo(tool) && tool.takes.includes(result.tool));
  const steps = takers.map((tool) =>
    button(`${tool.title} →`, async () => {
      const square = result.tool === "primes" ? { rotate: ["type"], by: "target" } : { rotate: [], by: "" };
      const values = { ...(study.forms[tool.name] ?? tool.start), ...(result.tool !== "trials" && carried(result.values, tool)), ...(tool.name === "trials" && square) };
      await keepForm(tool.name, { ...values, [tool.source]: givenTo(tool) });
      location.hash = tool.name;
    }),
  );
  if (result.files.includes("experiment.html")) {
    const page = `/${result.name}/experiment.html`;
    steps.unshift(h("a", { class: "button primary", href: page, target: "_blank" }, "Try the experiment"), h("a", { class: "button", href: `${page}?download` }, "Download it"));
  }
  if (result.files.includes("experiment.jzip")) steps.splice(2, 0, h("a", { class: "button", href: `/${result.name}/experiment.jzip` }, "Download for JATOS"));
  if (result.gives.model) {
    const used = study.model === result.gives.model;
    steps.push(button(used ? "In use on every screen" : "Use this model", () => useModel(result), { class: "primary", disabled: used }));
  }
  return steps.length > 0 && h("div", { class: "row" }, steps);
}

function otherLanguage(result, tool) {
  const inUse = study.results.find((trained) => trained.gives.model === study.model);
  if (tool.screen !== "stimuli" || !inUse) return false;
  const [own, other] = [result, inUse].map(languageTitle);
  const text = `The language of this result is ${own}, and stays so in the next step. That of the model in use is ${other}.`;
  return own !== other && messageBox("warning", { text });
}

function views(result, tool, form) {
  const view = h("div", { class: "view" });
  const struck = (ticked[result.name] ??= new Set());
  const replace = button("Replace", async () => {
    const file = await uploadText("struck.txt", `${[...struck].join("\n")}\n`);
    const { model = "", ...values } = result.values;
    form.run({ ...values, exclude: [...listOf(values.exclude), file] }, model);
  });
  const onStrike = () => {
    replace.textContent = struck.size ? `Replace ${counted(struck.size, "item")}` : "Tick items to replace them";
    replace.disabled = !struck.size;
  };
  onStrike();
  const table = async () => drawTable(await ask("GET", `/${result.name}/table.json`), tool.strike, struck, onStrike, tool.strike.length > 0 && replace);
  const report = async () => h("iframe", { title: "Report", src: `/${result.name}/report.html` });
  const all = [["Table", table]];
  if (result.files.includes("report.html")) all[tool.strike.length ? "push" : "unshift"]([REPORTS[tool.name] ?? "Report", report]);
  const show = async (place) => {
    switches.forEach((toggle, other) => toggle.setAttribute("aria-pressed", other === place));
    const content = await all[place][1]().catch((error) => messageBox("error", error));
    if (switches[place].getAttribute("aria-pressed") === "true") fill(view, content);
  };
  const switches = all.map(([name], place) => button(name, () => show(place)));
  show(0);
  return [all.length > 1 && switches, view];
}

/** `form.run` runs the tool with given values, and `form.answer` with some changed. */
export function drawResult(result, earlier, tool, form, choose) {
  const base = `/${result.name}`;
  const from = (made) => listOf(made.values[tool.source]).filter((name) => name.startsWith("files/")).map((name) => `: ${name.slice(6, 30)}`);
  const menu = h("select", { id: "result", "aria-label": "Result", onchange: () => choose(menu.value) }, earlier.map((made) => h("option", { value: made.name }, titleOf(made), from(made))));
  menu.value = result.name;
  const problem = h("div");
  const remove = () => {
    if (!confirm(`Delete result ${result.number} and its files?`)) return;
    ask("DELETE", base).then(refresh, (error) => fill(problem, messageBox("error", error)));
  };
  const deleter = button("Delete", remove, { class: "link" });
  if (result.damaged) return [h("div", { class: "row" }, menu, deleter), problem, messageBox("error", { text: result.damaged })];
  const [switches, view] = views(result, tool, form);
  const book = tool.screen === "analyse" && result.files.includes("tables.xlsx") ? "tables.xlsx" : "table.xlsx";
  const links = [["CSV", "table.csv"], ["Workbook", book], ["All files", "all.zip"]].map(([text, file]) => h("a", { href: `${base}/${file}`, download: true }, text));
  const notes = result.notes.filter((note) => !note.urgent);
  const { model = "", ...values } = result.values;
  return [
    h("div", { class: "row" }, menu, switches, h("span", { class: "grow" }), h("span", { class: "soft" }, "Download:"), links, deleter),
    problem,
    nextSteps(result),
    otherLanguage(result, tool),
    result.notes.filter((note) => note.urgent).map((note) => messageBox("warning", note, (answer) => form.answer(answer, result === earlier[0] ? undefined : values, model))),
    view,
    notes.length > 0 && h("details", {}, h("summary", {}, counted(notes.length, "note")), h("ul", { class: "notes" }, notes.map((note) => h("li", {}, note.text)))),
    h("details", {}, h("summary", {}, "The command that gives the same numbers"), h("p", { class: "help" }, `Type it in a terminal, in ${study.folder}`), h("pre", {}, result.command)),
  ];
}
