"""The name under which a job is stored: a hash of all that decides its result."""

import hashlib
import json
from functools import cache, lru_cache
from pathlib import Path

from orthonet.core.files import reading
from orthonet.core.store import digest
from orthonet.jobs.grid import Job, base_job
from orthonet.lexicon.corpus import Corpus
from orthonet.responses.ratings import Ratings

# Any other setting counts only where it is not at its default, so that adding one orphans no job.
_ALWAYS_COUNTED = {
    "corpus", "encoder", "recipe", "seed", "steps", "members", "hidden", "bridge", "encoder_lr",
    "decoder_lr", "noise", "vowel_bank", "embeddings", "filter", "control", "probe", "train_size",
    "test_size", "split",
}  # fmt: skip


class Keys:
    """Files count by their contents, so that an edited one never finds a stale result."""

    def __init__(self, ratings: Ratings | None) -> None:
        self._embeddings, self._ratings = cache(_files_digest), []
        if ratings is not None:
            trials = ratings.trials[["participant", "item", "rating"]].to_numpy().tolist()
            self._ratings = [digest(json.dumps(trials))]

    def __call__(self, job: Job, corpus: Corpus | None) -> str:
        base = base_job(job)
        counted = {
            name: it for name, it in job.items() if name in _ALWAYS_COUNTED or it != base[name]
        }
        parts = [json.dumps(counted, sort_keys=True)]
        parts += [] if corpus is None else [_corpus_digest(corpus)]
        parts += self._ratings
        parts += [self._embeddings(Path(job["embeddings"]))] if job["embeddings"] else []
        return digest(*parts)[:16]


@lru_cache(maxsize=16)
def _corpus_digest(corpus: Corpus) -> str:
    return digest(*corpus.words, *(corpus.targets or ()), *sorted(corpus.alphabet.vowels))


def _files_digest(path: Path) -> str:
    digests = []
    for file in filter(Path.is_file, sorted(path.iterdir()) if path.is_dir() else [path]):
        reading(file)
        with file.open("rb") as stream:
            digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return digest(*digests)
