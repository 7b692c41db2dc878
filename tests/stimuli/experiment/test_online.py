"""The page on JATOS, imported from its .jzip into a stand-in for the server."""

import threading
from itertools import product
from random import Random

import pandas as pd
import pytest

from orthonet import analyse, make_trials

from .participant import QUICK, pairs

TRIAL = ["run_id", "phase", "block_number", "trial_number"]
NETWORK = {"resultData", "patch", "end"}


def answers_in(rows):
    return [(row["item"], row["rt"]) for row in rows if row["rt"] != ""]


def once_each(rows):
    """Copies of a row must be equal, or the choice between them would matter."""
    trials = pd.DataFrame(rows).drop(columns=["jatos_result_id", "jatos_worker_id"])
    trials = trials.drop_duplicates()
    assert not trials.duplicated(TRIAL).any()
    return trials.to_dict("records")


def start(participant):
    participant.until(lambda state: state["canContinue"])
    return participant


def test_each_answer_reaches_the_server_at_once_and_the_study_ends(visit, jatos):
    make_trials(pairs(3), **QUICK)
    participant = visit(jatos.link("PROLIFIC_PID=5f2a&STUDY_ID=77&SESSION_ID=ab1"))
    (result,) = jatos.results
    for count in (1, 2, 3):
        participant.answer()
        participant.until(lambda _, count=count: len(result.rows) == count, tick_ms=1)
    participant.sees("This study is finished")
    assert result.state == "FINISHED" and answers_in(result.rows) == participant.answered
    ids = ["participant", "prolific_pid", "prolific_study_id", "prolific_session_id", "assignment"]
    assert [result.rows[0][name] for name in ids] == ["5f2a", "5f2a", "77", "ab1", "batch"]
    (entry,) = jatos.session.values()
    assert entry["finished"] and "5f2a" not in str(jatos.session) and not participant.downloads


def test_the_completion_address_waits_for_the_last_upload_and_the_end(visit, jatos):
    address = f"{jatos.address}/done?experiment_id=9&survey_code=XXXX&who={{participant}}"
    make_trials(pairs(3), completion_url=address, **QUICK)
    participant = visit(jatos.link("participant=a%26b&sona_id=48213"))
    (result,) = jatos.results
    participant.answer()
    participant.until(lambda _: result.rows, tick_ms=1)
    result.refused = set(NETWORK)
    participant.answer(2)
    assert "Thank you" not in participant.sees("have not reached the server")
    assert len(participant.file("Save the answers")) == 3
    # Long enough for jatos.js to have given up.
    for _ in range(20):
        participant.wait(1000)
    assert len(result.rows) == 1 and not jatos.completions

    result.refused = {"end"}
    participant.until(lambda _: all(entry["finished"] for entry in jatos.session.values()))
    for _ in range(20):
        participant.wait(1000)
    assert len(result.rows) == 3 and not jatos.completions
    result.refused = set()
    participant.sees("Credit granted")
    assert jatos.completions == [{"experiment_id": "9", "survey_code": "48213", "who": "a&b"}]
    assert result.state == "FINISHED" and answers_in(result.rows) == participant.answered


def test_a_reload_without_a_network_loses_nothing(visit, jatos):
    make_trials(pairs(), **QUICK)
    participant = start(visit(jatos.link()))
    (result,) = jatos.results
    result.refused = set(NETWORK)
    participant.answer(3)
    participant.page.reload()
    result.refused = set()
    participant.answer(3)
    participant.sees("This study is finished")
    assert len(result.data) == 2 and answers_in(result.rows) == participant.answered
    assert len(jatos.session) == 1 and result.rows[0]["participant"] == "502"


@pytest.mark.parametrize("query", ["PROLIFIC_PID=5f2a", ""])
def test_opening_the_link_again_goes_on_in_a_result_that_is_whole(visit, jatos, query):
    make_trials(pairs(4), **QUICK)
    participant = visit(jatos.link(query))
    participant.answer(2)
    participant.page.close()
    participant.open(jatos.link(query))
    if not query:
        participant.click("That is me")
    participant.answer(2)
    participant.sees("This study is finished")
    first, second = jatos.results
    assert answers_in(second.rows) == participant.answered and len(jatos.session) == 1
    assert answers_in(once_each(first.rows + second.rows)) == participant.answered


def test_a_link_for_one_use_opens_again_until_the_study_has_ended(visit, jatos):
    make_trials(pairs(4), **QUICK)
    link = jatos.link(worker_type="GeneralSingle")
    participant = visit(link)
    participant.answer(2)
    participant.page.close()
    participant.open(link)
    participant.answer(2)
    participant.sees("This study is finished")
    (result,) = jatos.results
    assert answers_in(once_each(result.rows)) == participant.answered
    participant.open(link)
    participant.sees("This study run is over")


def test_declining_ends_the_study_with_no_data_no_place_and_no_credit(visit, jatos, save):
    consent = save("May we?", "consent.txt")
    make_trials(pairs(), consent=consent, completion_url=f"{jatos.address}/done", **QUICK)
    participant = visit(jatos.link())
    participant.click("I do not agree")
    (result,) = jatos.results
    participant.until(lambda _: result.state == "FAIL")
    participant.sees("the experiment ends here")
    assert not (result.rows or jatos.session or jatos.completions)


def test_runs_that_start_at_one_moment_get_different_places(visit, jatos, save):
    make_trials(pairs(), consent=save("May we?", "consent.txt"), **QUICK)
    participants = [visit(jatos.link("participant=", "PersonalMultiple")) for _ in range(4)]
    gate = threading.Barrier(4)
    for participant, result in zip(participants, jatos.results, strict=True):
        participant.sees("I agree")
        result.patch_gate = gate
    for participant in participants:
        participant.click("I agree")
    for participant in participants:
        participant.answer()
    participant.until(lambda _: all(result.rows for result in jatos.results))
    assert jatos.conflicts >= 3
    rows = [result.rows[0] for result in jatos.results]
    assert {(row["list_number"], row["word_key"]) for row in rows} == set(product((1, 2), "jf"))
    assert len({row["participant"] for row in rows}) == 4


def test_a_place_is_freed_after_the_stated_time_by_the_servers_clock(visit, jatos):
    make_trials(pairs(3), lists=3, dropout_minutes=10, **QUICK)

    def next_list(minutes):
        jatos.seconds_ahead = 60 * minutes
        participant = visit(jatos.link("PROLIFIC_PID={{%PROLIFIC_PID%}}"))
        participant.answer()
        participant.until(lambda _: jatos.results[-1].rows, tick_ms=1)
        assert "prolific_pid" not in jatos.results[-1].rows[0]
        return participant, jatos.results[-1].rows[0]["list_number"]

    finisher, first = next_list(0)
    finisher.answer()
    finisher.sees("This study is finished")
    assert [first, next_list(0)[1], next_list(8)[1], next_list(15)[1]] == [1, 2, 3, 2]


def test_a_slow_participant_keeps_their_place(visit, jatos):
    make_trials(pairs(), timeout_ms=0, dropout_minutes=1, **QUICK)
    slow = start(visit(jatos.link()))
    slow.answer(rt=lambda *_: 50_000)
    slow.until(lambda _: jatos.version == 3, tick_ms=1)
    jatos.seconds_ahead = 70
    start(visit(jatos.link()))
    assert sorted(entry["list"] for entry in jatos.session.values()) == [1, 2]


def test_without_a_batch_channel_the_list_is_by_chance_and_the_data_say_so(visit, jatos):
    make_trials(pairs(2), **QUICK)
    jatos.refused = {"open"}
    participant = visit(jatos.link())
    participant.until(lambda state: state["canContinue"], tick_ms=5000)
    participant.answer(2)
    participant.sees("This study is finished", tick_ms=5000)
    assert [row["assignment"] for row in jatos.results[0].rows] == ["chance"] * 2


@pytest.mark.parametrize("lost", ["jatos.js", "initData"])
def test_a_page_that_cannot_reach_jatos_does_not_run_without_it(visit, jatos, lost):
    make_trials(pairs(2), **QUICK)
    jatos.refused = {lost}
    participant = visit(jatos.link("participant=1"))
    participant.sees("Connecting to the server")
    participant.page.wait_for_load_state("networkidle")
    participant.wait(60_000)
    assert "Connecting to the server" in participant.state()["text"]
    jatos.refused = set()
    participant.page.reload()
    participant.answer(2)
    participant.sees("This study is finished")


@pytest.mark.slow
def test_a_planted_priming_effect_survives_what_participants_do(visit, jatos, save):
    effect, n_trials = 40, 32
    strings = ["".join(letters) for letters in product("bdgkmprs", "aeio", ["nt"])]
    words = set(strings[:24])
    table = pd.DataFrame(
        (target, relation, prime, "word" if target in words else "pseudoword")
        for target in strings
        for relation, prime in (("related", target), ("unrelated", "xuvz"))
    ).set_axis(["target", "relation", "prime", "lexicality"], axis=1)
    make_trials(table, rotate="relation", by="target", mask_ms=50, blocks=2, **QUICK)
    random = Random(1)
    item_ms = {string: random.gauss(0, 25) for string in strings}
    people = {}

    def arrive(name):
        person = start(visit(jatos.link(f"PROLIFIC_PID={name}")))
        own_ms, own_effect = random.gauss(600, 50), random.gauss(effect, 5)

        def rt(prime, target):
            priming = own_effect if prime == target.lower() else 0
            return round(own_ms + item_ms[target.lower()] - priming + random.gauss(0, 20))

        def respond(count):
            person.answer(count, rt=rt, is_word=lambda target: target.lower() in words)

        person.respond, person.result = respond, jatos.results[-1]
        people[name] = person
        return person

    def finish(person, count):
        person.respond(count)
        person.sees("This study is finished")
        person.computer.close()

    # They take the two lists in turn, so all who drop out are in the second.
    names = ["reloads", "quits1", "offline", "quits2", "switches", "quits3", "returns", "plain"]
    reloads, quits1, offline, quits2, switches, quits3, returns, plain = map(arrive, names)
    for count, person in enumerate((quits1, quits2, quits3), 2):
        person.respond(count)
        person.until(lambda _, person=person, count=count: len(person.result.rows) == count)
        person.computer.close()

    reloads.respond(7)
    reloads.next_target()
    reloads.page.reload()
    reloads.respond(11)
    reloads.page.reload()
    finish(reloads, n_trials - 19)

    offline.result.loses_replies = 2
    offline.respond(9)
    offline.computer.set_offline(True)
    offline.respond(n_trials - 9)
    offline.sees("have not reached the server")
    offline.computer.set_offline(False)
    finish(offline, 0)

    for _ in range(2):
        switches.respond(5)
        switches.next_target()
        switches.leave_window()
    finish(switches, n_trials - 12)

    returns.respond(13)
    returns.page.close()
    returns.open(jatos.link("PROLIFIC_PID=returns"))
    finish(returns, n_trials - 13)
    finish(plain, n_trials)

    jatos.seconds_ahead = 40 * 60
    for number in range(3):
        finish(arrive(f"replaces{number}"), n_trials)

    rows = [row for result in jatos.results for row in result.rows]
    trials = pd.DataFrame(once_each(rows))
    assert len(rows) > len(trials) and trials["focus_lost"].sum() == 3
    for name, person in people.items():
        own = trials[trials["participant"] == name]
        assert answers_in(own.to_dict("records")) == person.answered and own["item"].is_unique
    finished = trials[trials["trial_number"] == trials["planned_trials"]]
    assert finished.groupby(["list_number", "word_key"]).size().tolist() == [2, 2, 2, 2]

    found = analyse(
        save(jatos.export(), "jatos_results.txt"),
        formula="rt ~ relation + (1 | participant) + (1 | item)",
        where="lexicality=word",
    )
    answered = [target for person in people.values() for target, _ in person.answered]
    assert found.trials == sum(target in words for target in answered)
    (coefficient,) = found.to_dict()["coefficients"][1:]
    assert abs(coefficient["estimate"]) == pytest.approx(effect, abs=8) and coefficient["p"] < 0.001
    means = found.cells.set_index("relation")["mean"]
    assert means["related"] < means["unrelated"]
