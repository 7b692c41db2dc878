"""Models of word form, pseudoword stimuli and rating statistics for reading research.

What ``__all__`` lists is public. Each name is imported when first used, so that the commands that
need no network never wait for torch.
"""

import importlib
from typing import Any

from orthonet.version import __version__ as __version__

_HOMES = {
    "OrthonetError": "core.errors",
    "load_corpus": "lexicon.corpora",
    "load_pairs": "lexicon.pairs",
    "train": "training.run",
    "load_model": "models.loading",
    "evaluate": "analysis.evaluate.run",
    "score": "measures.scores",
    "explain": "measures.explanation",
    "encode": "measures.vectors",
    "similarity": "measures.vectors",
    "nearest": "measures.vectors",
    "word_map": "measures.vectors",
    "make_nonwords": "stimuli.nonwords.run",
    "match_words": "stimuli.match.run",
    "make_trials": "stimuli.trials.run",
    "rate_compare": "analysis.compare.run",
    "replicate": "analysis.replicate.run",
    "sweep": "jobs.sweep",
    "probe_embeddings": "bee.probe.run",
    "pretrain_embeddings": "bee.pretrain.run",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'orthonet' has no attribute {name!r}")
    return getattr(importlib.import_module(f"orthonet.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
