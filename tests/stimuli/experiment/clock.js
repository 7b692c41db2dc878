// A clock that moves only in letTimePass, with a screen of exactly 60 Hz.
// Playwright's own replays its whole past in each new page, which takes minutes over an experiment.
(() => {
  const FRAME_MS = 1000 / 60;
  const start = Date.now();
  const timers = new Map();
  let now = 0;
  let lastId = 0;

  function schedule(callback, time) {
    lastId += 1;
    timers.set(lastId, { callback, time });
    return lastId;
  }

  /** Lets the promises that a timer resolved run on. */
  function settle() {
    const { port1, port2 } = new MessageChannel();
    return new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
  }

  performance.now = () => now;
  Date.now = () => start + now;
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
  window.setTimeout = (callback, ms = 0) => schedule(callback, now + ms);
  window.clearTimeout = (id) => timers.delete(id);
  window.requestAnimationFrame = (callback) => {
    const frame = Math.floor(now / FRAME_MS + 1e-6) + 1;
    return schedule(() => callback(now), frame * FRAME_MS);
  };

  window.letTimePass = async (ms) => {
    const end = now + ms;
    for (;;) {
      const [due] = [...timers].filter(([, timer]) => timer.time <= end).sort((one, other) => one[1].time - other[1].time);
      if (!due) break;
      const [id, timer] = due;
      timers.delete(id);
      now = timer.time;
      timer.callback();
      await settle();
    }
    now = end;
  };
})();
