// The response keys. A key is a place on the keyboard, whichever letter the layout gives it.
import { add, show } from "./screens.js";
import { filled, study, texts } from "./study.js";

const letters = (row) => [...row].map((letter) => `Key${letter}`);
const digits = [..."1234567890"].map((digit) => `Digit${digit}`);
const ROWS = [
  ["Backquote", ...digits, "Minus", "Equal", "Backspace"],
  ["Tab", ...letters("QWERTYUIOP"), "BracketLeft", "BracketRight", "Backslash"],
  ["CapsLock", ...letters("ASDFGHJKL"), "Semicolon", "Quote", "Enter"],
  ["ShiftLeft", ...letters("ZXCVBNM"), "Comma", "Period", "Slash", "ShiftRight"],
  ["gap", "gap", "gap", "gap", "Space", "gap", "ArrowLeft", "ArrowUp", "ArrowDown", "ArrowRight"],
];
// In widths of a letter's key. Each row has 15.
const WIDTHS = { Backspace: 2, Tab: 1.5, Backslash: 1.5, CapsLock: 1.75, Enter: 2.25, ShiftLeft: 2.25, ShiftRight: 2.75, Space: 6 };
const widthOf = (code) => WIDTHS[code] ?? 1;

/** This participant's keys: for a word, and then for a pseudoword. */
export function keysOf(run) {
  return run.place.swapped ? [study.keys[1], study.keys[0]] : study.keys;
}

export function isPressOf(key, event) {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return false;
  // A letter such as ö has no place on a US keyboard, so it goes by what is typed.
  if (key.codes.length === 0) return event.key.toLowerCase() === key.name.toLowerCase();
  return key.codes.includes(event.code);
}

/** How far from the keyboard's left edge a key is. */
export function distanceFromLeft(key) {
  const row = ROWS.find((codes) => codes.includes(key.codes[0])) ?? [];
  const before = row.slice(0, row.indexOf(key.codes[0]));
  return before.reduce((sum, code) => sum + widthOf(code), 0);
}

/** Gives each key the letter that this keyboard has on it, in browsers that tell. */
export async function labelKeys() {
  const layout = await navigator.keyboard?.getLayoutMap().catch(() => null);
  for (const key of study.keys) {
    const letter = layout?.get(key.codes[0]);
    if (letter?.trim()) key.label = letter === "ß" ? letter : letter.toUpperCase();
  }
}

/** Draws a keyboard with these keys marked, and gives its keys by their codes. */
export function drawKeyboard(display, keys) {
  const drawn = new Map();
  if (keys.some((key) => key.codes.length === 0)) return drawn;
  const keyboard = add(display, "div", "", "keyboard");
  for (const codes of ROWS) {
    const row = add(keyboard, "div");
    for (const code of codes) {
      const cap = add(row, "span", "", code === "gap" ? "gap" : "");
      cap.style.flexGrow = widthOf(code);
      drawn.set(code, cap);
    }
  }
  for (const key of keys) {
    const cap = drawn.get(key.codes[0]);
    cap.textContent = key.label;
    cap.classList.add("answer");
  }
  return drawn;
}

/** Waits for a key, and tells `onOther` of each other key that is pressed meanwhile. */
export function waitForKey(key, onOther = () => {}) {
  return new Promise((resolve) => {
    window.addEventListener("keydown", function listen(event) {
      if (!isPressOf(key, event)) {
        if (!event.repeat) onOther(event.code);
        return;
      }
      event.preventDefault();
      window.removeEventListener("keydown", listen);
      resolve();
    });
  });
}

/** Has the participant press each of their two keys once. */
export async function checkKeys(keys) {
  const meanings = [texts.word, texts.nonword];
  for (const [choice, key] of keys.entries()) {
    const display = show(filled(texts.press, { key: key.label, answer: meanings[choice] }));
    const drawn = drawKeyboard(display, keys);
    drawn.get(key.codes[0])?.classList.add("asked");
    const hint = add(display, "p", texts.other_key, "text");
    hint.style.visibility = "hidden";
    await waitForKey(key, (code) => {
      display.querySelector(".mistaken")?.classList.remove("mistaken");
      drawn.get(code)?.classList.add("mistaken");
      if (drawn.size > 0) hint.style.visibility = "";
    });
  }
}
