"""How quickly the app answers. Writes results/bench_app.csv. Needs Chromium and Playwright.

Times run inside the page, from an event to the frame after its result, as the median of several.
"""

import shutil
import tempfile
import time
from statistics import median

import pandas as pd
from playwright.sync_api import Page, sync_playwright
from result_files import publish

import orthonet
from orthonet.lexicon.dictionaries import shipped

STRINGS = [word[1:] + "ip" for word in shipped("common_english")[1000:1030]]
TIMED = """async ([act, done]) => {
  const frame = () => new Promise(requestAnimationFrame), began = performance.now();
  act();
  do await frame(); while (!done());
  await frame();
  return (performance.now() - began) / 1000;
}"""
TYPE = (
    "Object.assign(document.querySelector('{}'), {{value: '{}'}}).dispatchEvent(new Event('input'))"
)


def timed(page: Page, act: str, done: str = "true") -> float:
    return page.evaluate(f"({TIMED})([() => {act}, () => {done}])")


def in_the_page(page: Page) -> dict[str, list[float]]:
    page.get_by_label("Strings").fill("blick")
    page.wait_for_selector(".explored")
    shown = "document.querySelector('.letters').textContent.startsWith('{}')"
    times = {
        "type a string": [
            timed(page, TYPE.format("#strings", string), shown.format(string)) for string in STRINGS
        ]
    }
    page.get_by_role("link", name="Score a list").click()
    words = "\n".join(shipped("common_english")[:20_000]).encode()
    page.locator("input[type=file]").first.set_input_files(
        {"name": "words.txt", "mimeType": "text/plain", "buffer": words}
    )
    page.wait_for_selector("option:checked:has-text('words.txt')", state="attached")
    page.get_by_role("button", name="Score", exact=True).click()
    page.get_by_text("20,000 rows").wait_for()
    scroll = "document.querySelector('.scroller').scrollTop = {}"
    sort = "document.querySelectorAll('th button')[{}].click()"
    return times | {
        "nothing": [timed(page, "0") for _ in range(30)],
        "scroll 20,000 rows": [timed(page, scroll.format(turn * 17_000)) for turn in range(1, 31)],
        "sort them": [timed(page, sort.format(column)) for column in range(10)],
        "filter them": [
            timed(page, TYPE.format("[type=search]", string[:2])) for string in STRINGS
        ],
    }


def one_call(string: str) -> float:
    began = time.perf_counter()
    orthonet.score(
        [string], "reference", measures=["wordlikeness", "P", "ipa", "homophone", "n", "old20"]
    )
    orthonet.explain([string], "reference")
    return time.perf_counter() - began


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        app = orthonet.start_app(folder, port=0, browser=False)
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.set_default_timeout(300_000)
        tab.goto(app.address)
        found = in_the_page(tab)
        app.close()
    found["score and explain, from Python"] = list(map(one_call, STRINGS[:5]))
    table = pd.DataFrame(
        [(name, median(times), max(times)) for name, times in found.items()],
        columns=["action", "seconds", "longest"],
    )
    publish("bench_app", table.round(3))
