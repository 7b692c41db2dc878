"""How often the paper's ANOVA finds an effect that is not there.

Each simulated study has the paper's design (9 raters, 600 items, 5 levels, alpha near .87) and a
predictor drawn apart from the ratings. Writes results/anova_null.csv.
"""

import numpy as np
import pandas as pd
from result_files import publish

from orthonet.stats.anova import rating_anova
from orthonet.stats.regression import regress
from orthonet.stats.simulation import simulate_ratings
from orthonet.stats.trials import Trials

STUDIES, ITEMS = 2000, 600


def study(seed: int) -> dict[str, float]:
    random = np.random.default_rng([seed, 1])
    items = [f"item{number:03}" for number in range(ITEMS)]
    trials = Trials.from_frame(simulate_ratings(items, random.normal(size=ITEMS), seed=seed))
    predictor = random.gamma(2, size=ITEMS)
    anova = rating_anova(trials, predictor, seed=seed, permutations=199)
    return {
        "F test": anova.p,
        "Greenhouse-Geisser": anova.p_corrected,
        "permuted": anova.p_permuted,
        "item regression": regress(trials.item_means, predictor).p,
    }


if __name__ == "__main__":
    rejected = (pd.DataFrame(map(study, range(STUDIES))) <= 0.05).mean()
    table = rejected.rename_axis("test").reset_index(name="rejected").assign(studies=STUDIES)
    publish("anova_null", table)
