"""The methods paragraph of a probing study."""

from pathlib import PurePath

from orthonet.bee.probe.method import default_steps
from orthonet.bee.probe.results import CONTROL, Probing
from orthonet.bee.probe.settings import SCHEDULES
from orthonet.bee.probe.splits import NEIGHBOURS
from orthonet.core import counted
from orthonet.report.methods import versions

LSTM = "a one-layer LSTM, in place of their transformer"
DEFINITIONS = (
    "Spellings were decoded greedily. EM was the percentage of test tokens spelled exactly, chrF "
    "the overlap of character n-grams (Popović, 2015), and the Levenshtein ratio 100 × (1 − the "
    "insertions and deletions needed / both lengths together)."
)


def methods(probing: Probing) -> list[str]:
    settings, summary = probing.settings, probing.summary
    filters, splits = settings["filters"], settings["splits"]
    script = f" in the {settings['script'].capitalize()} script" if settings["script"] else ""
    each = " each" if splits > 1 else ""
    sizes = "; ".join(f"{row.condition}, {row.train_tokens:,}" for row in summary.itertuples())
    sentences = [
        "Following Itzhak and Levy (2022), a probe learned to spell tokens from their frozen "
        "vectors, and was tested on others.",
        f"We used {probing.vocabulary:,} tokens{script} of {PurePath(probing.name).name}.",
        _probe(probing),
        f"We drew {counted(splits, 'random split')} with {probing.test_size:,} test tokens{each}.",
        f"The mean number of training tokens in each condition was: {sizes}.",
    ]
    libraries = ["torch", "numpy", "sacrebleu", "rapidfuzz"]
    neighbours = f"each test token's {NEIGHBOURS} nearest neighbours by cosine"
    if "similarity" in filters:
        sentences.append(f"The similarity filter kept {neighbours} out of training.")
    if "lemma" in filters:
        sentences.append(
            f"The lemma filter kept out {neighbours}, and every token that shared its lemma in "
            f"simplemma's dictionary ({settings['language']})."
        )
        libraries.append("simplemma")
    if summary["condition"].eq(CONTROL).any():
        sentences.append("The control had random vectors in place of the embeddings.")
    if splits > 1:
        sentences.append("Results are means over splits, with 95% t intervals.")
    return [*sentences, DEFINITIONS, versions(libraries, settings["seed"])]


def _probe(probing: Probing) -> str:
    settings = probing.settings
    kind, schedule = settings["probe"], settings["schedule"]
    sizes = probing.runs.query("full")["train_tokens"].agg(["min", "max"])
    steps = sorted({settings["steps"] or default_steps(kind, schedule, size) for size in sizes})
    if kind == "transformer":
        _, batches = SCHEDULES[schedule]
        return (
            "The probe was their decoder-only transformer, trained for "
            f"{counted(steps[0], 'update')} of {counted(batches, 'batch', 'batches')}."
        )
    span = " to ".join(f"{count:,}" for count in steps)
    return f"The probe was {LSTM}, trained for {span} updates."
