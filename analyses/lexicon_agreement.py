"""How OLD20 and N agree with the English Lexicon Project's.

    python analyses/lexicon_agreement.py FILE

FILE is the project's word table (Balota et al., 2007), with the columns Word, OLD and Ortho_N.
Its own words as the lexicon check the computation; the default lexicon checks our word list.
"""

import sys

import numpy as np
import pandas as pd
from result_files import publish

from orthonet.lexicon.corpora import load_corpus
from orthonet.lexicon.neighbours import load_lexicon, neighbourhood

if __name__ == "__main__":
    elp = pd.read_csv(sys.argv[1], keep_default_na=False, na_values="#")
    known = elp.dropna(subset=["OLD", "Ortho_N"])
    rows = []
    for name, source in (("the ELP's words", elp["Word"]), ("common_english", None)):
        old20, n = neighbourhood(list(known["Word"]), load_lexicon(load_corpus(), source))
        for measure, ours, theirs in (("old20", old20, known["OLD"]), ("n", n, known["Ortho_N"])):
            gaps = ours - theirs
            r, equal = np.corrcoef(ours, theirs)[0, 1], (gaps.abs() < 1e-6).mean()
            rows.append((name, measure, len(known), r, equal, gaps.mean(), gaps.abs().mean()))
    columns = ["lexicon", "measure", "words", "r", "equal", "mean_difference", "mean_absolute"]
    table = pd.DataFrame(rows, columns=columns).round(4)
    publish("lexicon_agreement", table)
