"""What Sibley and Kello report, for setting beside our results."""

import pandas as pd
from scipy.stats import spearmanr

from orthonet.measures.scores import score
from orthonet.models.model import Model

# The paper's Table 1: the nonwords whose P was closest to each integer from 0 to 4.
_TABLE_1 = (
    "sriteanf voruranc aterkan mislerrl crultie dexcuges debsane lotingke echoc intail",
    "roadham baclater dertlee naintira crerley bencham overetle gertisos corleder tatzir",
    "wingins ronte prare battly tonkies hantend dleised stadio boalans mause",
    "broins shiriner macee barss bardey gaged cerel penscs jurded sloners",
    "roins teres lanter cears stors funter lired panen rones beins",
)


def table_1(model: Model) -> tuple[pd.DataFrame, float]:
    """The paper's 50 nonwords with its P and ours, and the Spearman correlation of the two."""
    rows = [(item, level) for level, items in enumerate(_TABLE_1) for item in items.split()]
    table = pd.DataFrame(rows, columns=["item", "paper_P"])
    table["P"] = score(table["item"], model, measures=["P"])["P"]
    return table, float(spearmanr(table["paper_P"], table["P"]).statistic)
