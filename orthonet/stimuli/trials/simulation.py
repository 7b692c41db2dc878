"""Simulated participants, for trying the analysis before there are any real ones."""

import numpy as np
import pandas as pd

from orthonet.stats.simulation import simulate_ratings
from orthonet.stimuli.trials.experiment import Experiment

_MEDIAN_RT = 620
# The SDs of log response time.
_PARTICIPANT_SD, _ITEM_SD, _RESIDUAL_SD = 0.12, 0.06, 0.2
_ACCURACY = 0.95
_FRAME_MS = 1000 / 60


def shown_ms(intended_ms: int) -> float:
    """How long something is shown on a screen of 60 Hz, which shows whole frames."""
    return max(round(intended_ms / _FRAME_MS), 1) * _FRAME_MS


def simulate(experiment: Experiment, n_participants: int) -> pd.DataFrame:
    """The trials as the page saves them. Participants and items differ, and conditions do not."""
    settings, plan = experiment.settings, experiment.plan
    random = np.random.default_rng(settings.seed)
    n_lists = experiment.n_lists
    rows_of_list = [np.flatnonzero(plan["list_number"] == index + 1) for index in range(n_lists)]
    rows_of_person = [rows_of_list[person % n_lists] for person in range(n_participants)]
    rows = np.concatenate(rows_of_person)
    people = np.repeat(np.arange(n_participants), list(map(len, rows_of_person)))
    item_codes, strings = pd.factorize(experiment.trials["item"])
    items = item_codes[rows]
    every_rating = simulate_ratings(
        list(strings),
        np.zeros(len(strings)),
        raters=n_participants,
        levels=settings.points,
        seed=settings.seed,
    )
    ratings = every_rating.iloc[people * len(strings) + items]

    table = pd.DataFrame({"participant": ratings["participant"].to_numpy()})
    table["orthonet_task"] = experiment.task
    for name in ("phase", "list_number", "block_number"):
        table[name] = plan[name].to_numpy()[rows]
    table["trial_number"] = table.groupby("participant").cumcount() + 1
    table = pd.concat([table, experiment.trials.iloc[rows].reset_index(drop=True)], axis=1)

    if experiment.task == "rating":
        table["rating"] = ratings["rating"].to_numpy()
    else:
        is_swapped = (people // n_lists % 2 == 1) & experiment.swaps_keys
        word_key, pseudoword_key = (key.name for key in experiment.keys)
        is_correct = random.random(len(table)) < _ACCURACY
        table["word_key"] = np.where(is_swapped, pseudoword_key, word_key)
        is_word = table["lexicality"] == "word"
        says_word = np.where(is_correct, is_word, ~is_word)
        table["response"] = np.where(says_word, "word", "pseudoword")
        table["correct"] = is_correct.astype(int)
    noise = random.normal(0, _PARTICIPANT_SD, n_participants)[people]
    noise += random.normal(0, _RESIDUAL_SD, len(table))
    noise += random.normal(0, _ITEM_SD, len(strings))[items]
    table["rt"] = np.round(_MEDIAN_RT * np.exp(noise)).astype(int)

    if experiment.task == "rating":
        table["scale_points"] = settings.points
    elif experiment.task == "priming":
        table["shown_prime_ms"] = round(shown_ms(settings.prime_ms), 1)
        table["frame_ms"] = round(_FRAME_MS, 1)
        table["prime_ms"] = settings.prime_ms
    return table.assign(
        focus_lost=0,
        answered_with="key",
        device="simulated",
        factors=experiment.factors,
        timeout_ms=experiment.timeout_ms,
        planned_trials=table.groupby("participant")["trial_number"].transform("max"),
        assignment="number",
        run_id=table["participant"],
        start_time="",
    )
