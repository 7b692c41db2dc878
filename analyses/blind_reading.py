"""How many items a reader throws out, who does not know which tool made them.

    python analyses/blind_reading.py sheets FOLDER SEED WUGGY
    python analyses/blind_reading.py tally FOLDER

``sheets`` writes en.txt and fr.txt to be read, and key.csv to be kept from the reader. WUGGY has
Wuggy's pseudowords in the column pseudoword. The reader lists what they throw out in en.csv and
fr.csv, with the columns item and reason. ``tally`` writes results/blind_reading.csv, and the labels
of our own items to blind_reading_labels.csv.
"""

import io
import subprocess
import sys
from pathlib import Path
from random import Random

import pandas as pd
from result_files import publish
from statsmodels.stats.proportion import proportion_confint

from orthonet.lexicon.corpora import load_corpus
from orthonet.lexicon.familiar import familiar_words

CORPORA = {"en": "cmu_wsj", "fr": "wordfreq:fr"}
SAMPLES = {
    "en": {"match": 200, "nonwords --natural": 100},
    "fr": {"match": 100, "nonwords --natural": 50},
}


def made_by(tool: str, language: str, folder: Path, seed: int) -> list[str]:
    call = tool.split()
    if "match" in call:
        call += [f"words_{language}.txt", "--per-word", "3"]
    else:
        call += ["--iterations", "5", "--per-length", "30"]
    call += ["--corpus", CORPORA[language], "--seed", str(seed)]
    done = subprocess.run(
        [sys.executable, "-m", "orthonet", *call],
        cwd=folder,
        capture_output=True,
        check=True,
    )
    table = pd.read_csv(io.BytesIO(done.stdout), keep_default_na=False)
    return list(table["pseudoword" if "match" in call else "nonword"])


def sheets(place: str, seed: str, wuggy: str) -> None:
    folder, random, rows = Path(place), Random(int(seed)), []
    folder.mkdir(parents=True, exist_ok=True)
    for language, samples in SAMPLES.items():
        common = list(familiar_words(load_corpus(CORPORA[language])))[:6000]
        words = random.sample([word for word in common if 4 <= len(word) <= 8], samples["match"])
        (folder / f"words_{language}.txt").write_text("\n".join(words), "utf-8")
        for tool, count in samples.items():
            items = made_by(tool, language, folder, int(seed))
            rows += [(language, tool, item) for item in random.sample(items, count)]
    theirs = list(pd.read_csv(wuggy, keep_default_na=False)["pseudoword"])
    rows += [("en", "Wuggy", item) for item in random.sample(theirs, 100)]
    key = pd.DataFrame(rows, columns=["language", "tool", "item"])
    key.to_csv(folder / "key.csv", index=False)
    for language, part in key.groupby("language"):
        items = sorted(set(part["item"]))
        random.shuffle(items)
        (folder / f"{language}.txt").write_text("\n".join(items) + "\n", "utf-8")


def thrown_out(labels: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """How many items have a ``reason``, and their share with Wilson's interval."""
    table = labels.groupby(by, sort=False)["reason"].agg(items="size", thrown_out="count")
    low, high = proportion_confint(table["thrown_out"], table["items"], method="wilson")
    shares = pd.DataFrame(
        {"percent": table["thrown_out"] / table["items"], "low": low, "high": high}
    )
    return table.join((100 * shares).round(1)).reset_index()


def tally(place: str) -> None:
    def read(name: str) -> pd.DataFrame:
        return pd.read_csv(Path(place, f"{name}.csv"), keep_default_na=False)

    thrown = pd.concat(read(code)[["item", "reason"]].assign(language=code) for code in CORPORA)
    labels = read("key").merge(thrown.drop_duplicates(["language", "item"]), how="left")
    publish("blind_reading", thrown_out(labels, ["language", "tool"]))
    ours = labels[labels["tool"] != "Wuggy"].rename(columns={"reason": "model_label"})
    publish("blind_reading_labels", ours.fillna("kept"))


if __name__ == "__main__":
    {"sheets": sheets, "tally": tally}[sys.argv[1]](*sys.argv[2:])
