// Choosing a file: an earlier result, a file of the study, an upload, or text that is typed in.
import { button, fill, h, listOf, messageBox } from "./dom.js";
import { catalogue, corpusTitle, study, titleOf, upload, uploadText } from "./study.js";

/** The [path, File] pairs of what was dropped, with all that is in any folder. */
async function dropped(entries) {
  const found = [];
  for (const entry of entries) {
    if (entry.isFile) {
      found.push([entry.fullPath.slice(1), await new Promise((done, fail) => entry.file(done, fail))]);
      continue;
    }
    const reader = entry.createReader();
    for (let part; (part = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) {
      found.push(...(await dropped(part)));
    }
  }
  return found;
}

function typeIn(field, keep) {
  const prose = ["consent", "instructions"].includes(field.name);
  const text = h("textarea", { rows: 12, spellcheck: String(prose), id: "typed-in" });
  const problem = h("div");
  const add = async () => {
    try {
      if (text.value.trim()) keep(Promise.resolve(await uploadText(`${field.name}.txt`, text.value)));
      dialog.close();
    } catch (error) {
      fill(problem, messageBox("error", error));
    }
  };
  const dialog = h(
    "dialog",
    { "aria-label": field.label, onclose: () => dialog.remove(), oncancel: (event) => text.value.trim() && !confirm("Discard this text?") && event.preventDefault() },
    h("label", { for: "typed-in" }, prose ? field.label : "One a line, or a table pasted from a spreadsheet"),
    text,
    problem,
    h("div", { class: "row" }, button("Add", add, { class: "primary" }), button("Cancel", () => dialog.close())),
  );
  document.body.append(dialog);
  dialog.showModal();
}

function groups(field, tool) {
  const kind = tool.screen === "analyse" ? "data" : "stimuli";
  const results = study.results.filter((result) => result.gives[kind]).reverse();
  const made = results.map((result) => [result.gives[kind], kind === "data" ? `${titleOf(result)}: simulated participants` : titleOf(result)]);
  const built = ["cmu_wsj", ...catalogue.languages.filter((code) => code !== "en").map((code) => `wordfreq:${code}`)];
  const languages = built.map((corpus) => [corpus, corpusTitle(corpus)]).sort((a, b) => a[1].localeCompare(b[1]));
  return [
    ["Results", field.widget === "corpus" || ["consent", "instructions", "texts"].includes(field.name) ? [] : made],
    ["Your files", study.files.map((file) => [file, file.slice(6)])],
    ["Languages", field.languages ? languages : []],
  ];
}

function emptyChoice(field, tool) {
  if (field.widget !== "corpus") return field.required ? "Choose…" : "None";
  // A table states its own language, which a choice of English would contradict.
  return tool.source ? "The table's, or English" : "English";
}

/** `form.set` takes the new value, and `form.fail` an error for this field. */
export function picker(field, tool, value, form, attributes) {
  const chosen = listOf(value);
  const keep = (pending) => pending.then(
    (name) => form.set(field.name, field.many ? [...chosen, name] : name, { draw: true, added: true }),
    (error) => form.fail({ text: error.text ?? "That could not be read.", field: field.name }),
  );
  const offered = groups(field, tool);
  const menu = (current, place) => {
    const known = offered.some(([, options]) => options.some(([name]) => name === current));
    const onchange = () => {
      const all = chosen.toSpliced(place, 1, select.value).filter(Boolean);
      form.set(field.name, field.many ? all : select.value, { draw: true });
    };
    const select = h(
      "select",
      { ...attributes, id: place ? `${attributes.id}-${place}` : attributes.id, "aria-label": place ? `${field.label} ${place + 1}` : null, onchange },
      h("option", { value: "" }, emptyChoice(field, tool)),
      current && !known && h("option", { value: current }, current.replace(/^files\//, "")),
      offered.map(([label, options]) => options.length > 0 && h("optgroup", { label }, options.map(([name, text]) => h("option", { value: name }, text)))),
    );
    select.value = current;
    return h("div", { class: "line" }, select);
  };
  const several = tool.screen === "analyse" && field.name === tool.source;
  const browse = (text, more) => {
    const onchange = () => input.files.length && keep(upload([...input.files].map((file) => [file.webkitRelativePath || file.name, file])));
    const input = h("input", { type: "file", hidden: true, onchange, ...more });
    return [input, button(text, () => input.click(), { class: "link", "aria-label": `${text}: ${field.label}` })];
  };
  const node = h("div");
  const over = (on) => (event) => {
    event.preventDefault();
    node.closest(".field").classList.toggle("dropping", on);
  };
  node.addEventListener("dragover", over(true));
  node.addEventListener("dragleave", over(false));
  node.addEventListener("drop", (event) => {
    over(false)(event);
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
    const loose = [...event.dataTransfer.files].map((file) => [file.name, file]);
    keep(entries.every(Boolean) ? dropped(entries).then(upload) : upload(loose));
  });
  return fill(
    node,
    (field.many ? [...chosen, ""] : [chosen[0] ?? ""]).map(menu),
    h(
      "div",
      { class: "row" },
      browse(several ? "Add files" : "Add a file", { multiple: several }),
      several ? browse("Add a folder", { webkitdirectory: true }) : button("Type or paste", () => typeIn(field, keep), { class: "link", "aria-label": `Type or paste: ${field.label}` }),
      field.required && h("span", { class: "help" }, "or drop it here"),
    ),
  );
}
