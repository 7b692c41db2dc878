"""Simulated participants, for trying the analysis before there are any real ones."""

import numpy as np
import pandas as pd

from orthonet.stats.simulation import simulated_names
from orthonet.stimuli.trials.experiment import Experiment
from orthonet.stimuli.trials.responses import draw_responses

_FRAME_MS = 1000 / 60


def shown_ms(intended_ms: int) -> float:
    """How long something is shown on a screen of 60 Hz, which shows whole frames."""
    return max(round(intended_ms / _FRAME_MS), 1) * _FRAME_MS


def simulate(experiment: Experiment, n_participants: int, notes: list[str]) -> pd.DataFrame:
    """The trials as the page saves them."""
    settings, plan = experiment.settings, experiment.plan
    n_lists = experiment.n_lists
    rows_of_list = [np.flatnonzero(plan["list_number"] == index + 1) for index in range(n_lists)]
    rows_of_person = [rows_of_list[person % n_lists] for person in range(n_participants)]
    rows = np.concatenate(rows_of_person)
    people = np.repeat(np.arange(n_participants), list(map(len, rows_of_person)))

    table = pd.DataFrame({"participant": np.array(simulated_names(n_participants))[people]})
    table["orthonet_task"] = experiment.task
    for name in ("phase", "list_number", "block_number"):
        table[name] = plan[name].to_numpy()[rows]
    table["trial_number"] = table.groupby("participant").cumcount() + 1
    table = pd.concat([table, experiment.trials.iloc[rows].reset_index(drop=True)], axis=1)

    responses = draw_responses(table, experiment.task, settings, notes)
    if experiment.task == "rating":
        table["rating"] = responses["rating"]
    else:
        is_swapped = (people // n_lists % 2 == 1) & experiment.swaps_keys
        word_key, pseudoword_key = (key.name for key in experiment.keys)
        is_correct = responses["accuracy"] == 1
        table["word_key"] = np.where(is_swapped, pseudoword_key, word_key)
        is_word = table["lexicality"] == "word"
        says_word = np.where(is_correct, is_word, ~is_word)
        table["response"] = np.where(says_word, "word", "pseudoword")
        table["correct"] = is_correct.astype(int)
    table["rt"] = responses["rt"]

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
