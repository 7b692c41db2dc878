// The frame of the page: the screens, their tabs, and the model that they all use.
import { fill, h } from "./dom.js";
import { explorePage } from "./explore.js";
import { useModel } from "./result.js";
import { ask, catalogue, changes, corpusTitle, refresh, study, toolOf } from "./study.js";
import { toolPage } from "./tool.js";

const SCREENS = { explore: "Explore", stimuli: "Stimuli", experiment: "Experiment", analyse: "Analyse", models: "Models" };
const EXPLORE = { name: "explore", screen: "explore", title: "Explore strings" };
const [screens, main, models] = ["screens", "main", "model"].map((id) => document.getElementById(id));
const tabs = h("nav", { class: "tabs", "aria-label": "Tools" });
const toolsOf = (screen) => [EXPLORE, ...catalogue.tools].filter((tool) => tool.screen === screen);
let page;

function show() {
  const tool = toolOf(location.hash.slice(1)) ?? EXPLORE;
  const link = (text, all, current) => h("a", { href: `#${all[0].name}`, "aria-current": current && "page", "data-tools": all.map((tool) => tool.name).join() }, text);
  const focused = document.activeElement.closest("nav") && [document.activeElement.closest("nav"), document.activeElement.textContent];
  fill(screens, Object.entries(SCREENS).map(([name, text]) => link(text, toolsOf(name), name === tool.screen)));
  fill(tabs, toolsOf(tool.screen).map((sibling) => link(sibling.title, [sibling], sibling === tool)));
  page = tool === EXPLORE ? explorePage() : toolPage(tool);
  fill(main, tabs.children.length > 1 && tabs, page.node);
  document.title = `${tool.title} – orthonet`;
  update();
  if (focused) [...focused[0].children].find((anchor) => anchor.textContent === focused[1])?.focus();
  else main.querySelector(".side :is(input:not([hidden]), select, textarea)")?.focus();
}

function update() {
  for (const link of document.querySelectorAll("[data-tools]")) {
    link.classList.toggle("working", link.dataset.tools.split(",").some((name) => study.jobs[name]?.running));
  }
  const trained = study.results.filter((result) => result.gives.model);
  if (models.length !== trained.length + 1) {
    fill(models, h("option", { value: "" }, "English (built in)"), trained.map((result) => h("option", { value: result.gives.model }, `${result.number}. ${corpusTitle(result.values.corpus)}`)));
  }
  models.value = study.model ?? "";
  page?.update();
}

// The token is in a cookie by now, and should not travel with a copied address.
history.replaceState(null, "", `/${location.hash}`);
// A file that is dropped beside its field would replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());
Object.assign(catalogue, await ask("GET", "/api/tools"));
await refresh();
models.addEventListener("change", () => useModel(study.results.find((result) => result.gives.model === models.value)));
changes.addEventListener("change", update);
addEventListener("hashchange", show);
show();
