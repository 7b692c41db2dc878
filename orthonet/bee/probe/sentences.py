"""The results of a probing study in words."""

import pandas as pd

from orthonet.bee.probe.metrics import METRICS
from orthonet.bee.probe.results import Probing


def summary_table(probing: Probing) -> pd.DataFrame:
    """A row for each condition, with each mean and its interval in one cell."""
    summary = probing.summary
    table = pd.DataFrame({"Condition": summary["condition"], "Splits": summary["splits"]})
    table["Training tokens"] = summary["train_tokens"]
    for metric, label in METRICS.items():
        cells = summary[[metric, f"{metric}_low", f"{metric}_high"]].itertuples(index=False)
        table[label] = [
            f"{mean:.1f}" if pd.isna(low) else f"{mean:.1f} [{low:.1f}, {high:.1f}]"
            for mean, low, high in cells
        ]
    return table


def method(probing: Probing) -> str:
    settings, first = probing.settings, probing.summary.iloc[0]
    probe = "the LSTM probe"
    if settings["probe"] == "transformer":
        whose = "authors'" if settings["schedule"] == "authors" else "paper's"
        probe = f"the transformer probe on the {whose} schedule"
    if settings["steps"]:
        probe += f" ({settings['steps']:,} steps)"
    vectors = "Random vectors for the " if settings["control"] else "The "
    text = (
        f"{vectors}{probing.vocabulary:,} tokens of {probing.name}, {probe}, "
        f"{first['test_tokens'] // first['splits']:,} test tokens a split, seed {settings['seed']}."
    )
    intervals = " Brackets hold 95% intervals over splits." if settings["splits"] > 1 else ""
    return text + intervals


def finding(probing: Probing) -> str:
    first = probing.summary.iloc[0]
    source = "random vectors" if probing.settings["control"] else "their vectors alone"
    name = probing.settings["filters"][0]
    return (
        f"From {source}, {first['em']:.1f}% of unseen tokens were spelled exactly "
        f"(chrF {first['chrf']:.1f}), with {'no' if name == 'none' else 'the ' + name} filter."
    )


def summary(probing: Probing) -> str:
    table = summary_table(probing).to_string(index=False, col_space=8)
    return f"{finding(probing)}\n\n{table}\n\n{method(probing)}"
