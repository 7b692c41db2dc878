"""What participants do, with the page opened from a disk."""

from pathlib import Path

import pandas as pd
import pytest

from orthonet import analyse, make_trials, rate_compare

from .participant import NONWORDS, PHONE, QUICK, WORDS, page_address, pairs

NO_STORAGE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("Blocked", "SecurityError"); } });"""

HIDE_TAB = """Object.defineProperty(document, "hidden", { value: true });
document.dispatchEvent(new Event("visibilitychange"));"""


def answers_in(trials):
    answered = trials[trials["rt"] != ""]
    return list(zip(answered["item"], answered["rt"].astype(int), strict=True))


def varied(before, target):
    return 400 + 13 * sum(map(ord, target)) % 200


def test_three_participants_in_turn_on_one_computer(visit, save, tiny_model):
    make_trials(
        pairs(rt="=1+1"),
        consent=save("May we?", "consent.txt"),
        practice_items=pd.DataFrame({"item": ["house"], "lexicality": "word"}),
        fillers=pd.DataFrame({"item": ["<i>x</i>"], "lexicality": "pseudoword"}),
        blocks=2,
        simulate=2,
        **QUICK,
    )
    participant = visit(page_address())
    requests, files = [], []
    participant.page.on("request", lambda request: requests.append(request.url))
    for name in ("p01", "p02", "p03"):
        participant.click("I agree")
        participant.give_id(name)
        participant.answer()
        participant.sees("Wrong")
        participant.answer(7, rt=varied)
        files.append(participant.file())
        participant.page.reload()
    trials = pd.concat(files)
    assert answers_in(trials) == participant.answered
    assert all(address.startswith(("file:", "blob:", "data:")) for address in requests)
    assert sum("short break" in screen for screen in participant.read) == 3
    main = trials.query("phase == 'main'")
    assert main[["participant", "list_number", "word_key"]].drop_duplicates().values.tolist() == [
        ["p01", "1", "j"], ["p02", "2", "j"], ["p03", "1", "f"],
    ]  # fmt: skip
    assert set(main["correct"]) == {"1"} and set(main["rt_input"]) == {"'=1+1"}
    facts = main[["language", "device", "answered_with", "planned_trials", "assignment"]]
    assert facts.drop_duplicates().values.tolist() == [["en", "computer", "key", "7", "number"]]
    assert trials["run_id"].nunique() == 3
    assert not trials.duplicated(["run_id", "phase", "block_number", "trial_number"]).any()
    assert list(trials) == list(pd.read_csv("study/simulated.csv"))
    found = analyse("data", formula="log(rt) ~ lexicality + (1 | participant)")
    assert found.trials == 18
    assert found.cells["observed"].mean() == pytest.approx(main["rt"].astype(int).mean())
    assert rate_compare("data", model=tiny_model).to_dict()["ratings"] == 18


@pytest.mark.parametrize("script", [None, NO_STORAGE], ids=["storage", "no storage"])
def test_a_reload_goes_on_and_marks_the_item_that_was_seen(visit, script):
    make_trials(pairs(), **QUICK)
    participant = visit(page_address(), script=script)
    participant.give_id("3")
    participant.answer(2, rt=varied)
    seen = participant.next_target()
    participant.page.reload()
    participant.sees("Participant 3: 3 of 6 trials")
    participant.click("That is me")
    participant.answer(3, rt=varied)
    trials = participant.file()
    assert answers_in(trials) == participant.answered and trials["item"].is_unique
    assert trials.query("focus_lost == '1'")[["item", "correct"]].values.tolist() == [[seen, ""]]
    assert trials["run_id"].nunique() == 1 and set(trials["word_key"]) == {"f"}
    assert ("Keep this page open" in participant.read[0]) == (script is not None)


def test_a_closed_page_can_be_saved_and_taken_up_after_another_participant(visit):
    make_trials(pairs(), **QUICK)
    make_trials(pairs(), timeout_ms=2000, fixation_ms=50, out="other")
    first = visit(page_address())
    first.give_id("1")
    first.answer(2, rt=varied)
    first.page.close()

    elsewhere = visit(page_address("participant=1", "other"), computer=first.computer)
    elsewhere.answer(6)
    assert len(elsewhere.file()) == 6
    second = visit(page_address(), computer=first.computer)
    second.click("For the researcher")
    half = second.file("Participant 1: 2 of 6 trials")
    assert answers_in(half) == first.answered
    second.give_id("1")
    second.click("Use another ID")
    second.give_id("2")
    second.answer(6)
    assert set(second.file()["participant"]) == {"2"}

    first.open(page_address())
    first.give_id("1")
    first.click("That is me")
    first.answer(4, rt=varied)
    whole = first.file()
    assert answers_in(whole) == first.answered and whole[:2].equals(half)


def test_starting_again_under_the_same_id_keeps_the_earlier_run(visit):
    make_trials(pairs(2), **QUICK)
    participant = visit(page_address("participant=1"))
    participant.answer()
    participant.page.reload()
    participant.click("Start as a new participant")
    participant.answer(2)
    again = participant.file()
    researcher = visit(page_address(), computer=participant.computer)
    researcher.click("For the researcher")
    assert researcher.file("1 of 2 trials")["run_id"][0] != again["run_id"][0]


def test_a_second_tab_takes_the_run_over_and_the_first_stops(visit):
    make_trials(pairs(), timeout_ms=0, **QUICK)
    first = visit(page_address("participant=1"))
    first.answer(2)
    first.next_target()
    first.leave_window()
    second = visit(page_address("participant=1"), computer=first.computer)
    second.click("That is me")
    second.answer()
    first.click("Continue")
    first.sees("going on in another window")
    second.answer(2)
    trials = second.file()
    assert answers_in(trials) == first.answered + second.answered and trials["item"].is_unique


def test_full_storage_gives_up_only_runs_that_were_saved_whole(visit):
    make_trials(pairs(2), **QUICK)
    two_runs = """const setItem = Storage.prototype.setItem;
    Storage.prototype.setItem = function (key, value) {
      if (this.length >= 2 && this.getItem(key) === null) throw new DOMException("Full");
      setItem.call(this, key, value);
    };"""
    dropout = visit(page_address("participant=1"), script=two_runs)
    dropout.answer()
    dropout.page.close()
    for number in (2, 3):
        participant = visit(page_address(f"participant={number}"), computer=dropout.computer)
        participant.answer(2)
        participant.file()
    researcher = visit(page_address(), computer=dropout.computer)
    researcher.click("For the researcher")
    stored = researcher.sees("Participant 1: 1 of 2")
    assert "Participant 3: 2 of 2" in stored and "Participant 2" not in stored


def test_leaving_the_window_pauses_and_spoils_only_a_trial_under_way(visit):
    make_trials(pairs(), **QUICK)
    participant = visit(page_address("participant=1"))
    participant.answer()
    participant.leave_window()
    participant.sees("because you left its window")
    spoilt = participant.next_target()
    participant.leave_window()
    participant.wait(60_000)
    participant.sees("because you left its window")
    assert len(participant.file("Save the answers")) == 2
    assert participant.page.evaluate("document.activeElement.textContent") == "Continue"
    participant.page.keyboard.press("Space")
    participant.answer(4)
    trials = participant.file()
    assert answers_in(trials) == participant.answered
    assert trials["item"][trials["focus_lost"] == "1"].tolist() == [spoilt]


def test_a_hidden_tab_spoils_a_trial_before_its_target_appears(visit):
    make_trials(pairs(2), out="study")
    participant = visit(page_address("participant=1"))
    participant.until(lambda state: state["shown"], go_on=True, tick_ms=50)
    participant.page.evaluate(HIDE_TAB)
    participant.wait(60_000)
    participant.sees("because you left its window")
    assert [string["text"] for string in participant.page.evaluate("shown")] == ["+"]
    assert participant.file("Save the answers")["focus_lost"].tolist() == ["1"]


def test_a_users_column_never_takes_the_name_of_one_of_the_pages(visit):
    """Every column that the page adds, given as the user's own, comes back beside it."""
    make_trials(pairs(2), simulate=1, **QUICK)
    names = set(pd.read_csv("study/simulated.csv")) - set(pd.read_csv("study/list1.csv"))
    make_trials(pairs(2, **dict.fromkeys(sorted(names), "mine")), **QUICK)
    participant = visit(page_address("participant=1"))
    participant.answer(2)
    trials = participant.file()
    mine = {name for name in trials if set(trials[name]) == {"mine"}}
    assert mine == {f"{name}_input" for name in names}


def test_three_missed_deadlines_pause_and_show_the_keys(visit):
    make_trials(pairs(), timeout_ms=1000, **QUICK)
    participant = visit(page_address("participant=1"))
    participant.next_target()
    participant.wait(60_000)
    assert "J = a word" in participant.sees("did not come in time")
    participant.answer(3)
    trials = participant.file()
    assert trials["correct"].tolist() == list("000111") and set(trials["focus_lost"]) == {"0"}


@pytest.mark.parametrize(
    ("keys", "presses"),
    [
        ("j,f", [("KeyJ", "о"), ("KeyF", "а")]),
        ("j,f", [("KeyJ", "ξ"), ("KeyF", "φ")]),
        ("z,/", [("KeyZ", "y"), ("Slash", "-")]),
        ("left,right", [("ArrowLeft", "ArrowLeft"), ("ArrowRight", "ArrowRight")]),
        ("ö,a", [("Semicolon", "ö"), ("KeyA", "a")]),
    ],
    ids=["Russian", "Greek", "German", "arrows", "a letter with no US place"],
)
def test_keys_go_by_their_place_and_are_pressed_once_before_the_start(visit, keys, presses):
    make_trials(pairs(4), keys=keys, **QUICK)
    participant = visit(page_address("participant=1"))
    session = participant.computer.new_cdp_session(participant.page)

    def press(code, key):
        for kind in ("keyDown", "keyUp"):
            session.send("Input.dispatchKeyEvent", {"type": kind, "code": code, "key": key})

    participant.click("Continue")
    participant.sees("Press the key for “a word”")
    press("KeyY", "z")
    press(*presses[1])
    assert "Press the key for “a word”" in participant.state()["text"]
    press(*presses[0])
    participant.sees("Press the key for “not a word”")
    press(*presses[1])
    participant.answer(4, press=lambda target: press(*presses[target not in WORDS]))
    assert set(participant.file()["correct"]) == {"1"}


def test_the_picture_of_the_keyboard_has_the_keys_where_they_are(visit):
    make_trials(pairs(), keys="z,/", **QUICK)
    participant = visit(page_address("participant=1"))
    participant.sees("Z = a word")
    keyboard = participant.page.locator(".keyboard").bounding_box()
    for label, from_left in (("Z", 2.75), ("/", 11.75)):
        key = participant.page.locator(".keyboard").get_by_text(label).bounding_box()
        centre = key["x"] + key["width"] / 2 - keyboard["x"]
        assert 15 * centre / keyboard["width"] == pytest.approx(from_left, abs=0.1)
        assert round(5 * (key["y"] - keyboard["y"]) / keyboard["height"]) == 3


def test_a_held_key_or_a_double_click_skips_no_screen(visit):
    make_trials(NONWORDS, practice_items=pd.DataFrame({"nonword": ["zib"]}), **QUICK)
    participant = visit(page_address())
    participant.until(lambda state: state["asksId"])
    participant.page.fill("input", "1")
    for _ in range(20):
        participant.page.keyboard.down("Enter")
        participant.wait(30)
    participant.page.keyboard.up("Enter")
    assert "Rate how much" in participant.state()["text"]
    participant.page.get_by_role("button").dispatch_event("click", {"detail": 2})
    assert "Rate how much" in participant.state()["text"]
    participant.page.keyboard.press("Enter")
    participant.sees("First, some practice")


@pytest.mark.parametrize(("number", "word_is_right"), [(1, True), (3, False)])
def test_a_phone_gets_buttons_on_the_sides_of_the_keys(visit, number, word_is_right):
    make_trials(pairs(4), **QUICK)
    participant = visit(page_address(f"participant={number}"), PHONE)
    participant.sees("Answer with the two buttons")
    pictured = participant.page.get_by_text("a word", exact=True).bounding_box()
    assert (pictured["x"] > 180) == word_is_right

    def tap(target):
        is_right = (target in WORDS) == word_is_right
        participant.page.touchscreen.tap(270 if is_right else 90, 580)

    participant.answer(4, press=tap)
    trials = participant.file()
    assert answers_in(trials) == participant.answered
    found = trials[["correct", "device", "answered_with"]].drop_duplicates()
    assert found.values.tolist() == [["1", "phone", "touch"]]


def test_a_phone_is_told_before_consent_that_a_keyboard_is_needed(visit, save):
    make_trials(pairs(), keyboard_only=True, consent=save("May we?", "consent.txt"), **QUICK)
    participant = visit(page_address(), PHONE)
    assert "May we?" not in participant.sees("needs a keyboard")
    assert participant.page.locator("button").count() == 0
    participant.page.keyboard.press("Space")
    participant.sees("May we?")
    visit(page_address()).sees("May we?")


def test_ratings_by_click_and_by_key_in_french(visit):
    make_trials(NONWORDS[:2], language="fr", points=5, simulate=1, **QUICK)
    participant = visit(page_address("participant=1"))
    participant.answer(press=lambda _: participant.page.get_by_role("button", name="4").click())
    participant.answer(press=lambda _: participant.page.keyboard.press("Numpad2"))
    trials = participant.file()
    assert "mot français" in participant.read[0]
    assert trials[["rating", "answered_with", "scale_points", "language"]].values.tolist() == [
        ["4", "mouse", "5", "fr"], ["2", "key", "5", "fr"],
    ]  # fmt: skip
    assert list(trials) == list(pd.read_csv("study/simulated.csv"))


def test_the_link_chooses_a_list_and_an_empty_id_is_asked_for(visit):
    make_trials(pairs(2), **QUICK)
    visit(page_address("list=3")).sees("this experiment has the lists 1 to 2")
    participant = visit(page_address("participant=&list=2"))
    participant.give_id("1")
    participant.answer(2)
    assert participant.file()[["list_number", "assignment"]].values.tolist() == [["2", "link"]] * 2


def test_a_prime_lasts_for_whole_frames_by_the_real_clock(page, save):
    table = pd.DataFrame({"item": ["table", "blark"], "prime": ["chair", "snelt"]})
    table["lexicality"] = ["word", "pseudoword"]
    make_trials(table, mask_ms=100, prime_ms=100, timeout_ms=0, simulate=1, **QUICK)
    page.goto(page_address("participant=1"))
    page.get_by_role("button").click()
    page.keyboard.type("jf")
    page.get_by_role("button").click()
    with page.expect_download() as download:
        for _ in range(2):
            page.wait_for_selector(".target")
            page.keyboard.press("j")
    trials = pd.read_csv(Path(download.value.path()))
    # However busy the machine is, the prime is not cut short.
    assert (trials["shown_prime_ms"] >= 100 - trials["frame_ms"]).all() and (trials["rt"] > 0).all()
    assert list(trials) == list(pd.read_csv("study/simulated.csv"))
