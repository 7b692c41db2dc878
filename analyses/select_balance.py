"""The balance of ``select`` in a 2 x 2: python analyses/select_balance.py ELP_WORDS

The pool is the English Lexicon Project's lower-case words of 4 to 8 letters. The differences are
computed here, from the words alone. Writes results/selection.csv, a row for each seed.
"""

import sys

import pandas as pd
from result_files import publish

import orthonet

SPLIT = ["Log_Freq_HAL=:6.5,9:", "Ortho_N=:1,4:"]
CONTROLS = ["Length", "NSyll"]


def gap(words: pd.DataFrame, name: str) -> float:
    means = words.groupby("cell")[name].mean()
    return (means.max() - means.min()) / words[name].std()


if __name__ == "__main__":
    pool = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
    pool, rows = pool[pool["Word"].str.fullmatch("[a-z]{4,8}")], []
    for seed in range(1, 11):
        found = orthonet.select_words(pool, split=SPLIT, controls=CONTROLS, per_cell=40, seed=seed)
        words, row = found.table, {"seed": seed, "pool": len(pool)}
        row |= {name: gap(words, name) for name in CONTROLS}
        for name in (split.partition("=")[0] for split in SPLIT):
            row[name] = max(gap(part, name) for _, part in words.groupby(f"{name}_level"))
        row["sd_ratio"] = found.balance["sd_ratio"].max()
        rows.append(
            row | {"lengths": words["Length"].nunique(), "length_sd": words["Length"].std()}
        )
    publish("selection", pd.DataFrame(rows).round(3))
