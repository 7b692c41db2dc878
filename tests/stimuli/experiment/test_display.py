"""What participants see, measured in Chromium."""

import pandas as pd
import pytest

from orthonet import make_trials

from .participant import LAPTOP, NONWORDS, PHONE, QUICK, page_address

WINDOWS = {
    "desktop": {"viewport": {"width": 1920, "height": 1080}},
    "laptop": LAPTOP,
    "narrow": {"viewport": {"width": 501, "height": 333}},
    "phone": PHONE,
    "small phone": PHONE | {"viewport": {"width": 320, "height": 568}},
    "phone on its side": PHONE | {"viewport": {"width": 640, "height": 320}},
}
LONG = "donaudampfschifffahrtsgesellschaftskapitän"


def box(participant, selector, index=0):
    found = participant.page.locator(selector).nth(index).bounding_box()
    return found | {"right": found["x"] + found["width"], "bottom": found["y"] + found["height"]}


@pytest.mark.parametrize("device", WINDOWS.values(), ids=WINDOWS)
def test_cross_mask_prime_and_target_are_centred_and_whole(visit, device):
    table = pd.DataFrame(
        {
            "item": ["an", "garden", "snelt", LONG],
            "prime": ["ox", "extraordinarily", "a", "river"],
            "lexicality": ["word", "word", "pseudoword", "pseudoword"],
        }
    )
    make_trials(table, mask_ms=50, language="en", **QUICK)
    participant = visit(page_address("participant=1"), device)

    def press(_):
        if device.get("has_touch"):
            assert box(participant, ".target")["bottom"] < box(participant, ".answers")["y"]
        participant.page.keyboard.press("j")

    participant.answer(4, press=press)
    shown = participant.page.evaluate("shown")
    width, height = device["viewport"].values()
    trials = participant.file()
    expected = [
        text
        for trial in trials.itertuples()
        for text in ("+", "#" * len(LONG), trial.prime, trial.item.upper())
    ]
    assert [string["text"] for string in shown] == expected
    for string in shown:
        assert abs((string["left"] + string["right"]) / 2 - width / 2) <= 2
        assert abs((string["top"] + string["bottom"]) / 2 - height / 2) <= 2
        assert string["left"] >= 0 and string["right"] <= width
    assert len({round(string["bottom"] - string["top"]) for string in shown}) == 1
    assert set(trials["shown_prime_ms"]) == {"50"}


@pytest.mark.parametrize("device", WINDOWS.values(), ids=WINDOWS)
def test_a_scale_is_one_row_above_its_labels_and_leaves_the_item_centred(visit, device):
    make_trials(NONWORDS, language="nl", points=9, **QUICK)
    participant = visit(page_address("participant=1"), device)
    participant.next_target()
    width, height = device["viewport"].values()
    for string in participant.page.evaluate("shown"):
        assert abs((string["left"] + string["right"]) / 2 - width / 2) <= 2
        assert abs((string["top"] + string["bottom"]) / 2 - height / 2) <= 2
    first, last = box(participant, ".scale button"), box(participant, ".scale button", 8)
    lowest, highest = box(participant, ".ends span"), box(participant, ".ends span", 1)
    assert first["y"] == last["y"] > box(participant, ".target")["bottom"]
    assert first["x"] >= 0 and last["right"] <= width and first["width"] >= 28
    assert lowest["x"] == pytest.approx(first["x"], abs=1)
    assert highest["right"] == pytest.approx(last["right"], abs=1)
    for label in (lowest, highest):
        assert 0 <= label["y"] - first["bottom"] < 12 and label["bottom"] <= height


def test_a_long_consent_form_starts_at_its_top_and_stays_text(visit, save):
    form = "<b>May we?</b></script>\n" + "A line of the form.\n" * 80
    make_trials(NONWORDS, consent=save(form, "consent.txt"), **QUICK)
    participant = visit(page_address(), PHONE)
    participant.sees("<b>May we?</b></script>")
    assert box(participant, "p")["y"] >= 0
    participant.click("I do not agree")
    participant.sees("the experiment ends here")
    assert participant.page.locator("button, input").count() == 0
