// Screens of text and buttons. Every text is put on the page as textContent, so none is ever markup.
import { texts } from "./study.js";

// A longer text reads better aligned to the side than centred.
const LONGEST_CENTRED = 200;
const LONGEST_ID = 80;

export function add(parent, tag, text = "", className = "") {
  const element = document.createElement(tag);
  element.textContent = text;
  element.className = className;
  return parent.appendChild(element);
}

export function addText(parent, text) {
  const paragraph = add(parent, "p", text, text.length > LONGEST_CENTRED ? "text long" : "text");
  paragraph.dir = "auto";
  return paragraph;
}

/** Empties the page, shows these paragraphs, and gives the element that holds them. */
export function show(...paragraphs) {
  const display = document.getElementById("jspsych-content");
  display.replaceChildren();
  window.scrollTo(0, 0);
  for (const text of paragraphs) {
    if (text) addText(display, text);
  }
  return display;
}

export function addButton(parent, label, onPress) {
  const button = add(parent, "button", label);
  button.type = "button";
  button.onclick = (event) => {
    // The second half of a double click was meant for the screen before.
    if (event.detail < 2) onPress();
  };
  return button;
}

/** A small button under the others, for what few participants need. */
export function addMinorButton(display, label, onPress) {
  const button = addButton(add(display, "div", "", "minor"), label, onPress);
  // A click leaves the focus on the main button, so that the space bar still goes on.
  button.onmousedown = (event) => event.preventDefault();
  return button;
}

/** Adds a button for each text that `names` names, and gives the name of the one that is pressed. */
export function choose(display, names, { focused = true } = {}) {
  const row = add(display, "div");
  return new Promise((resolve) => {
    for (const name of names) addButton(row, texts[name], () => resolve(name));
    if (focused) row.firstChild.focus({ preventScroll: true });
  });
}

export function askId(display) {
  const form = add(display, "form");
  const input = add(add(form, "label", texts.participant), "input");
  Object.assign(input, { type: "text", required: true, maxLength: LONGEST_ID, pattern: ".*\\S.*" });
  Object.assign(input, { autocomplete: "off", autocapitalize: "none", spellcheck: false });
  add(form, "button", texts.continue);
  input.focus();
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      resolve(input.value.trim());
    };
  });
}

/** Keeps keys from doing what the participant did not mean. */
export function guardKeys() {
  window.addEventListener("keydown", (event) => {
    // A key that is held would press the button of one screen after another.
    const isHeld = event.repeat && ["Enter", " "].includes(event.key);
    // Firefox opens its search bar at these two.
    const wouldSearch = ["/", "'"].includes(event.key) && event.target.tagName !== "INPUT";
    if (isHeld || wouldSearch) event.preventDefault();
  });
}
