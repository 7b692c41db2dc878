"""Our readings and homophones against people's: python analyses/sound.py DATA_FOLDER G2P_MODEL

G2P_MODEL is the file that ``orthonet train --corpus cmu_g2p`` made. AA and AO count as one vowel.
Writes results/sound_readings.csv and sound_homophones.csv.
"""

import sys
from pathlib import Path
from random import Random

import pandas as pd
from result_files import publish

import orthonet
from orthonet.lexicon import dictionaries
from orthonet.lexicon.corpora import load_corpus
from orthonet.phonology.phonemes import from_cmudict, to_cmudict
from orthonet.phonology.pronouncer import pronouncer

ENGLISH = dictionaries.shipped("common_english")


def merged(symbols: str) -> str:
    return symbols.replace("AO", "AA")


def espeak(items: list[str]) -> list[str]:
    return [to_cmudict(pronouncer(load_corpus()).voice.read(item)) for item in items]


def readings(data: Path, g2p: str) -> pd.DataFrame:
    said = pd.read_csv(data / "nonword_readings.csv", keep_default_na=False)
    shares = said.groupby(["nonword", said["phonemes"].map(merged)])["percent"].sum()
    items = list(said["nonword"].unique())
    top = shares.groupby("nonword").max()[items].to_numpy()
    readers = {
        "arpabet": orthonet.score(items, measures=["arpabet"])["arpabet"],
        "eSpeak NG alone": espeak(items),
        "cmu_g2p": orthonet.score(items, g2p, measures=["output"])["output"],
    }
    rows = []
    for name, own in readers.items():
        found = shares.reindex(list(zip(items, map(merged, own), strict=True)), fill_value=0)
        rows.append((name, len(items), 100 * (found == top).mean(), 100 * (found > 0).mean()))
    return pd.DataFrame(rows, columns=["reader", "items", "commonest", "some_readers"]).round(1)


def homophones(data: Path) -> pd.DataFrame:
    """The last column uses neither our analogies nor our mergers."""
    study = pd.read_csv(data / "mccann_besner_1987.csv", keep_default_na=False)
    sets = {
        f"McCann and Besner: {kind}": list(items) for kind, items in study.groupby("type")["item"]
    }
    del sets["McCann and Besner: word"]
    words = Random(1).sample([word for word in ENGLISH[:6000] if 4 <= len(word) <= 7], 200)
    for name, allowed in (("match", ()), ("match --allow homophone", "homophone")):
        table = orthonet.match_words(words, per_word=5, allow=allowed).table
        sets[name] = list(table["pseudoword"])
    listed = dictionaries.pronunciations()
    sounds = {merged(to_cmudict(from_cmudict(listed[word]))) for word in ENGLISH if word in listed}
    rows = [
        {
            "set": name,
            "items": len(items),
            "homophone": orthonet.score(items, measures=["homophone"])["homophone"].ne("").sum(),
            "screen": orthonet.screen_items(items)["homophone"].ne("").sum(),
            "espeak_lookup": sum(merged(reading) in sounds for reading in espeak(items)),
        }
        for name, items in sets.items()
    ]
    return pd.DataFrame(rows)


if __name__ == "__main__":
    publish("sound_readings", readings(Path(sys.argv[1]), sys.argv[2]))
    publish("sound_homophones", homophones(Path(sys.argv[1])))
