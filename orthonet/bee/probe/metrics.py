"""How close a spelling is to its token. Every measure runs from 0 to 100 and minds case."""

from collections.abc import Sequence

import pandas as pd
from rapidfuzz.distance import Indel

from orthonet.core import import_extra

METRICS = {"em": "EM", "chrf": "chrF", "levenshtein": "Levenshtein ratio"}


def score_spellings(tokens: Sequence[str], outputs: Sequence[str]) -> pd.DataFrame:
    """Exact match, sacrebleu's sentence chrF and the indel ratio, for each token."""
    chrf = import_extra("sacrebleu", "bee").CHRF()
    pairs = list(zip(tokens, outputs, strict=True))
    return pd.DataFrame(
        {
            "token": list(tokens),
            "output": list(outputs),
            "em": [100.0 * (token == output) for token, output in pairs],
            "chrf": [chrf.sentence_score(output, [token]).score for token, output in pairs],
            "levenshtein": [100 * Indel.normalized_similarity(*pair) for pair in pairs],
        }
    )
