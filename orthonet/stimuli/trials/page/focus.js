// Whether the participant has left the window since they last asked to go on.

let hasLeft = false;
let onLeaving = () => {};

function leave() {
  hasLeft = true;
  onLeaving();
}

export function watchFocus() {
  window.addEventListener("blur", leave);
  // The browser's question whether to leave the page covers the stimulus too.
  window.addEventListener("beforeunload", leave);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) leave();
  });
}

export const focusWasLost = () => hasLeft || document.hidden;

export function regainFocus() {
  hasLeft = false;
}

/** Resolves when they next leave. */
export function nextFocusLoss() {
  return new Promise((resolve) => {
    onLeaving = resolve;
  });
}
