// Stands in for jatos.js 3.11 (modules/publix/public/javascripts in JATOS's source), and keeps its rules:
// - Ids are strings, and the link's parameters come from the server. onLoad is called even if they do not come.
// - Requests go one at a time, in order. Each is tried again five times, a second apart, before it fails.
// - A study can be ended only once, even if that fails.
// - The batch session is a local copy with a version. It is empty while the channel is closed, and only one
//   change can be under way. The channel is a stream of events here, and a WebSocket there.
const jatos = { httpRetry: 5, httpRetryWait: 1000, channelSendingTimeoutTime: 10000, batchSession: {} };
window.jatos = jatos;

(() => {
  const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  let queue = Promise.resolve();
  let isEnding = false;
  let session = {};
  let version = null;
  let change = null;

  async function request(method, path, body) {
    for (let retries = jatos.httpRetry; ; retries -= 1) {
      const headers = { "X-Requested-With": "XMLHttpRequest" };
      const response = await fetch(path, { method, body, headers }).catch(() => null);
      if (response?.status === 200) return;
      if (retries === 0) throw new Error(`${method} to ${path} failed`);
      await wait(jatos.httpRetryWait);
    }
  }

  function enqueue(...details) {
    const result = queue.then(() => request(...details));
    queue = result.catch(() => {});
    return result;
  }

  function openChannel() {
    const channel = new EventSource("../batch/open");
    return new Promise((resolve) => {
      channel.onmessage = (event) => {
        const message = JSON.parse(event.data);
        if (message.data) session = message.data;
        for (const patch of message.patches ?? []) session[patch.path.slice(1)] = patch.value;
        version = message.version;
        if (message.action === "SESSION_ACK") change?.resolve();
        if (message.action === "SESSION_FAIL") change?.reject("Batch session update failed");
        resolve();
      };
      channel.onerror = () => {
        channel.close();
        [session, version] = [{}, null];
        setTimeout(openChannel, 2000);
        resolve();
      };
    });
  }

  async function initialise() {
    const response = await fetch("initData");
    if (!response.ok) return;
    Object.assign(jatos, await response.json());
    await openChannel();
  }

  const loaded = initialise();
  jatos.onLoad = (callback) => void loaded.then(() => callback());
  jatos.appendResultData = (data) => enqueue("POST", "resultData", data);
  jatos.batchSession.getAll = () => structuredClone(session);

  jatos.batchSession.set = (name, value) => {
    if (version === null) return Promise.reject("No open batch channel.");
    if (change) return Promise.reject("Can send only one batch session patch at a time.");
    const body = JSON.stringify({ patches: [{ op: "add", path: `/${name}`, value }], version });
    fetch("../batch/patch", { method: "POST", body }).catch(() => {});
    return new Promise((resolve, reject) => {
      change = { resolve, reject };
      setTimeout(() => reject("Timeout sending session patch"), jatos.channelSendingTimeoutTime);
    }).finally(() => (change = null));
  };

  jatos.endStudyWithoutRedirect = (successful, message) => {
    if (isEnding) return Promise.reject("Can end/abort study only once.");
    isEnding = true;
    return enqueue("GET", `../end?${new URLSearchParams({ successful, message })}`);
  };

  jatos.endStudy = () => {
    if (isEnding) return;
    isEnding = true;
    queue.then(() => location.assign("../end"));
  };
})();
