"""Writes the stored files of a new format version. Those of released versions are never remade.

Run in this folder: python make.py
"""

import signal
from contextlib import suppress
from pathlib import Path

import pandas as pd

import orthonet
from orthonet.models.storage import FORMAT_VERSION

ITEMS = ["cat", "blick", "xqz"]
TINY = {"hidden": 6, "bridge": 5, "steps": 30}

if __name__ == "__main__":
    folder = Path(f"version-{FORMAT_VERSION}")
    folder.mkdir()
    words = [word for word in orthonet.load_corpus().words if 3 <= len(word) <= 6][:60]
    words += ["quiz", "joke", "exit", "zebra", "vex"]
    Path(folder, "words.txt").write_text("\n".join(words) + "\n")
    tables = []
    for name, settings in {"ensemble": {"members": 5}, "slots": {"encoder": "slots-right"}}.items():
        path = folder / f"{name}.safetensors"
        orthonet.train(words, out=path, **TINY | settings)
        tables.append(orthonet.score(ITEMS, path).assign(file=path.name))
    pairs = Path(folder, "pairs.csv")
    pairs.write_text("input,target\n" + "".join(f"{w},{w[0]}1 {w[-1]}2\n" for w in words))
    model = orthonet.train(
        orthonet.load_pairs(pairs), out=folder / "pairs.safetensors", **TINY
    ).model
    tables.append(orthonet.score(ITEMS, model).assign(file="pairs.safetensors"))
    pairs.unlink()

    for recipe in ("standard", "paper"):
        path = folder / f"{recipe}.safetensors"
        model = orthonet.train(words, recipe=recipe, **TINY).model
        tables.append(orthonet.score(ITEMS, model).assign(file=f"{path.name}.checkpoint"))

        def stop(stage, done, total):
            if done == 28:
                signal.raise_signal(signal.SIGINT)

        with suppress(KeyboardInterrupt):
            orthonet.train(words, out=path, recipe=recipe, progress=stop, **TINY)
    pd.concat(tables).to_csv(folder / "expected.csv", index=False)
    orthonet.sweep(out=folder / "sweep", corpus=folder / "words.txt", **TINY)
    for name in ("summary.csv", "summary.png"):
        Path(folder, "sweep", name).unlink()
