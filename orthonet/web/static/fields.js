// One field of a form, by the kind of value that it takes.
import { button, h, listOf } from "./dom.js";
import { picker } from "./picker.js";
import { measureOf } from "./study.js";

function input(value, oninput, attributes) {
  const node = h("input", { type: "text", autocomplete: "off", spellcheck: "false", ...attributes, oninput: () => oninput(node.value) });
  node.value = value ?? "";
  return node;
}

/** Rows that can be added and taken away. `row` draws one, given its text and a way to change it. */
function several(field, value, form, attributes, noun, row) {
  const texts = listOf(value).length ? listOf(value).map(String) : [""];
  const redraw = (all, focus) => form.set(field.name, all, { draw: true, focus });
  const rows = texts.map((text, place) => {
    const change = (now, options) => {
      texts[place] = now;
      form.set(field.name, [...texts], options);
    };
    const name = `${field.label} ${place + 1}`;
    const remove = button("×", () => redraw(texts.toSpliced(place, 1), attributes.id), { "aria-label": `Remove ${name}` });
    return row(text, change, { ...attributes, id: place ? `${attributes.id}-${place}` : attributes.id, "aria-label": name }, remove);
  });
  const add = () => redraw([...texts, ""], `${attributes.id}-${texts.length}`);
  return [rows, button(`Add ${noun}`, add, { class: "link", "aria-label": `Add ${noun}: ${field.label}` })];
}

/** NAME=LOW:HIGH,LOW:HIGH as a name and a pair of boxes for each level. A level of text has no colon. */
function bounds(text, change, attributes, remove, fewest) {
  let [name, given = ""] = text.split(/=(.*)/);
  const levels = given.split(",").map((level) => level.split(":"));
  while (levels.length < fewest) levels.push([]);
  const isText = (bound) => bound && Number.isNaN(Number(bound.replace(/[,，]/, ".")));
  // Commas part the levels. That of 1,000 may not be a decimal one, so it stays one that the server refuses.
  const decimal = (bound) => bound.replace(/[,，]/g, /^-?[1-9]\d{0,2}[,，]\d{3}$/.test(bound) ? "，" : ".");
  const written = ([low = "", high = ""]) => (isText(low) ? low : low || high ? `${decimal(low)}:${decimal(high)}` : "");
  const update = (options) => {
    const rest = levels.map(written).join(",");
    change(/[^,]/.test(rest) || levels.length > fewest ? `${name}=${rest}` : name, options);
  };
  const label = attributes["aria-label"];
  const box = (level, place, end) => {
    const about = `${label}${fewest > 1 ? `, level ${place + 1}` : ""}, ${end ? "to" : "from"}`;
    const typed = (now) => {
      level[end] = now.trim();
      update();
    };
    return input(level[end], typed, { id: `${attributes.id}-${place}-${end}`, "aria-label": about });
  };
  const named = (now) => {
    name = now;
    update();
  };
  const more = () => {
    levels.push([]);
    update({ draw: true, focus: `${attributes.id}-${levels.length - 1}-0` });
  };
  return h(
    "div",
    { class: "factor" },
    h("div", { class: "line" }, input(name, named, { ...attributes, list: "variables", placeholder: "measure or column" }), fewest > 1 && button("Add a level", more, { class: "link" }), remove),
    levels.map((level, place) => h("div", { class: "line" }, h("span", {}, fewest > 1 ? `Level ${place + 1} from` : "From"), box(level, place, 0), h("span", {}, "to"), box(level, place, 1))),
  );
}

function ticks(field, value, form, attributes) {
  const onchange = () => form.set(field.name, [...node.querySelectorAll(":checked")].map((box) => box.value));
  const tick = (choice, place) => h("input", { type: "checkbox", value: choice, id: place ? null : attributes.id, checked: listOf(value).includes(choice), onchange });
  const node = h("div", { class: "ticks" }, field.choices.map((choice, place) => h("label", { title: field.name === "measures" && measureOf(choice)?.title }, tick(choice, place), choice)));
  return node;
}

function control(field, tool, value, form, attributes) {
  const set = (now) => form.set(field.name, now);
  if (field.widget === "file" || field.widget === "corpus") return picker(field, tool, value, form, attributes);
  if (field.widget === "split" || field.widget === "ranges") {
    const split = field.widget === "split";
    return several(field, value, form, attributes, split ? "a factor" : "a limit", (...row) => bounds(...row, split ? 2 : 1));
  }
  if (field.widget === "choice" && field.many) return ticks(field, value, form, attributes);
  if (field.widget === "choice") {
    const usual = field.default == null && h("option", { value: "" }, "Automatic");
    const node = h("select", { ...attributes, onchange: () => set(node.value) }, usual, field.choices.map((choice) => h("option", {}, choice)));
    node.value = value || (field.default ?? "");
    return node;
  }
  const own = { list: field.widget === "variable" && "variables", inputmode: field.widget === "number" && "decimal", placeholder: field.default };
  if (!field.many) return input(value, set, { ...attributes, ...own });
  return several(field, value, form, attributes, "another", (text, change, its, remove) => h("div", { class: "line" }, input(text, change, { ...its, ...own }), remove));
}

/** `problem` is the box of its error, if it has one. */
export function drawField(field, tool, value, form, problem) {
  const id = `field-${field.name}`;
  const attributes = { id, "aria-describedby": `${id}-help`, "aria-invalid": problem && "true" };
  const help = h("div", { id: `${id}-help` }, problem, h("p", { class: "help" }, field.help));
  if (field.widget === "switch") {
    const checked = typeof value === "boolean" ? value : field.default;
    const box = h("input", { ...attributes, type: "checkbox", checked, onchange: () => form.set(field.name, box.checked) });
    return h("div", { class: "field" }, h("label", {}, box, field.label), help);
  }
  const body = control(field, tool, value, form, attributes);
  if (field.many && field.widget !== "file") return h("fieldset", { class: "field" }, h("legend", {}, field.label), body, help);
  return h("div", { class: "field" }, h("label", { for: id }, field.label), body, help);
}
