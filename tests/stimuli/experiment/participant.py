"""A scripted participant in Chromium.

The page's clock stands still unless the script moves it, so times are exact on a busy machine.
"""

import time
from pathlib import Path

import pandas as pd
from playwright.sync_api import Error

WORDS = ["table", "garden", "window", "pencil", "river", "bottle"]
NONWORDS = ["blark", "plimer", "drosk", "snelt", "frabe", "glurn"]
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
QUICK = {"fixation_ms": 50, "out": "study"}

# Only a page that hangs meets this limit.
_PATIENCE_S = 180
# Less than the quickest answer, so that no step passes over one.
_TICK_MS = 350
# Notes each string as it appears, with the box of its letters.
_WATCH = """
window.shown = [];
new MutationObserver((changes) => {
  for (const { target } of changes) {
    if (!target.matches?.(".stimulus")) continue;
    const range = document.createRange();
    range.selectNodeContents(target);
    const { left, right, top, bottom } = range.getBoundingClientRect();
    shown.push({ text: target.textContent, time: performance.now(), left, right, top, bottom });
  }
}).observe(document, { subtree: true, childList: true });
"""
_STATE = """async (ms) => (await letTimePass(ms), {
  target: document.querySelector(".target")?.textContent,
  shown: (window.shown ?? []).slice(-2),
  now: performance.now(),
  key: document.querySelector(".keyboard .asked")?.textContent,
  asksId: Boolean(document.querySelector("input")),
  canContinue: document.activeElement?.tagName === "BUTTON" && !document.querySelector(".stage"),
  isInTrial: Boolean(document.querySelector(".stage")),
  text: document.body?.innerText ?? "",
})"""


def page_address(query="", folder="study"):
    return f"{Path(folder, 'experiment.html').resolve().as_uri()}?{query}"


def pairs(count=6, **columns):
    return pd.DataFrame({"word": WORDS[:count], "pseudoword": NONWORDS[:count], **columns})


def new_computer(browser, device=LAPTOP, **options):
    """A browser with storage of its own, and a clock that stands still."""
    context = browser.new_context(**device, **options)
    context.set_default_timeout(1000 * _PATIENCE_S)
    context.add_init_script(path=Path(__file__).with_name("clock.js"))
    context.add_init_script(_WATCH)
    return context


class Participant:
    """``read`` has the screens that they went through, and ``answered`` each target and time."""

    def __init__(self, computer, address, errors):
        self.computer, self.errors = computer, errors
        self.read, self.answered, self.downloads = [], [], []
        self.keys = ["j", "f"]
        self.open(address)

    def open(self, address):
        self.page = self.computer.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("download", lambda download: self.downloads.append(download))
        self.page.goto(address)

    def state(self, after_ms=0):
        try:
            return self.page.evaluate(_STATE, after_ms)
        except Error as error:
            if "navigation" not in str(error):
                raise
            return self.state()

    def wait(self, ms):
        self.state(ms)

    def until(self, test, *, go_on=False, tick_ms=_TICK_MS):
        """Let time pass until the page's state passes a test. ``go_on`` passes other screens."""
        deadline = time.monotonic() + _PATIENCE_S
        state = self.state()
        while not test(state):
            passing_ms = 0
            assert time.monotonic() < deadline and not self.errors, (state, self.errors)
            if go_on and state["canContinue"]:
                self.read.append(state["text"])
                self.keys = self._keys_in(state["text"])
                self.page.keyboard.press("Enter")
            elif go_on and state["key"]:
                self.page.keyboard.press(state["key"].lower())
            else:
                if not state["isInTrial"]:
                    # The page may be waiting for the server, whose time is real.
                    time.sleep(0.05)
                passing_ms = tick_ms
            state = self.state(passing_ms)
        return state

    def _keys_in(self, text):
        return [line.split(" = ")[0].lower() for line in text.splitlines() if " = " in line]

    def sees(self, words, **options):
        return self.until(lambda state: words in state["text"], **options)["text"]

    def click(self, label):
        self.sees(label)
        self.page.get_by_role("button", name=label).click()

    def give_id(self, name):
        self.until(lambda state: state["asksId"])
        self.page.fill("input", name)
        self.page.keyboard.press("Enter")

    def next_target(self):
        return self.until(lambda state: state["target"], go_on=True)["target"]

    def answer(self, count=1, *, rt=lambda prime, target: 400, is_word=None, press=None):
        """Answer correctly, ``rt`` milliseconds after the target appeared."""
        for _ in range(count):
            state = self.until(lambda state: state["target"], go_on=True)
            target, before = state["target"], state["shown"][0]["text"]
            ms = rt(before, target)
            self.wait(ms - (state["now"] - state["shown"][-1]["time"]))
            if press:
                press(target)
            else:
                says_word = is_word(target) if is_word else target.lower() in WORDS
                self.page.keyboard.press(self.keys[not says_word])
            self.answered.append((target.lower(), ms))

    def leave_window(self):
        self.page.evaluate("window.dispatchEvent(new Event('blur'))")

    def file(self, button=None):
        """The file that a button saves, or else the one that the end saves. It goes in data/."""
        known = len(self.downloads) if button else 0
        if button:
            self.click(button)
        self.until(lambda _: len(self.downloads) > known)
        path = Path("data", f"{len(list(Path().glob('data/*')))}.csv")
        self.downloads.pop().save_as(path)
        return pd.read_csv(path, keep_default_na=False, dtype=str)
