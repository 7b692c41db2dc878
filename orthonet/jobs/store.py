"""A sweep's finished jobs: a small JSON file each, named for all that decides its result."""

import hashlib
import json
from functools import lru_cache
from pathlib import Path

from orthonet.core.errors import OrthonetError
from orthonet.core.files import PathLike, write_atomically
from orthonet.jobs.tasks import Outcome, Task
from orthonet.lexicon.corpus import Corpus
from orthonet.version import __version__

FORMAT_VERSION = 1


class Store:
    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder)
        self._ratings: dict[int, str] = {}
        self._embeddings: dict[str, str] = {}

    def find(self, task: Task) -> Outcome | None:
        path = self._path(task)
        if not path.exists() or (task.keep_model and not self.model_path(task).exists()):
            return None
        try:
            stored = json.loads(path.read_text("utf-8"))
            if stored["format_version"] <= FORMAT_VERSION:
                return Outcome(stored["results"], tuple(stored["notes"]))
        except (ValueError, KeyError, TypeError) as error:
            raise OrthonetError(f"{path} is damaged. Delete it to run that job again.") from error
        raise OrthonetError(f"{path} was written by a newer orthonet. Upgrade to open it.")

    def keep(self, task: Task, outcome: Outcome) -> None:
        if outcome.model_file is not None:
            write_atomically(self.model_path(task), outcome.model_file)
        stored = {"format_version": FORMAT_VERSION, "orthonet": __version__, "job": task.job}
        stored |= {"results": outcome.results, "notes": outcome.notes}
        write_atomically(self._path(task), json.dumps(stored, indent=1) + "\n")

    def model_path(self, task: Task) -> Path:
        return self.folder / "models" / f"{self._path(task).stem}.safetensors"

    def _path(self, task: Task) -> Path:
        """Files count by their contents, so that an edited one never finds a stale result."""
        parts = [json.dumps(task.job, sort_keys=True)]
        if task.corpus is not None:
            parts.append(_corpus_digest(task.corpus))
        if task.ratings is not None:
            if id(task.ratings) not in self._ratings:
                trials = task.ratings.trials[["participant", "item", "rating"]].to_numpy().tolist()
                self._ratings[id(task.ratings)] = _digest(json.dumps(trials))
            parts.append(self._ratings[id(task.ratings)])
        if source := task.job["embeddings"]:
            if source not in self._embeddings:
                self._embeddings[source] = _files_digest(Path(source))
            parts.append(self._embeddings[source])
        return self.folder / "jobs" / f"{_digest(*parts)[:16]}.json"


@lru_cache(maxsize=16)
def _corpus_digest(corpus: Corpus) -> str:
    return _digest(*corpus.words, *(corpus.targets or ()), *sorted(corpus.alphabet.vowels))


def _files_digest(path: Path) -> str:
    digests = []
    for file in filter(Path.is_file, sorted(path.iterdir()) if path.is_dir() else [path]):
        with file.open("rb") as stream:
            digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return _digest(*digests)


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()
