"""Each job as the page offers it: which options it shows first, and what takes its result."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from orthonet.analysis.compare.settings import CompareSettings
from orthonet.analysis.factorial.settings import AnalyseSettings
from orthonet.analysis.power.settings import PowerSettings
from orthonet.core.settings import Settings
from orthonet.exclusions.settings import PreviewSettings
from orthonet.measures.settings import ScoreSettings
from orthonet.stimuli.match.settings import MatchSettings
from orthonet.stimuli.nonwords.settings import NonwordSettings
from orthonet.stimuli.primes.settings import PrimeSettings
from orthonet.stimuli.screens.settings import ScreenSettings
from orthonet.stimuli.selection.settings import SelectSettings
from orthonet.stimuli.trials.settings import TrialSettings
from orthonet.training.settings import TrainSettings


@dataclass(frozen=True)
class Tool:
    """``source`` is the argument that the command takes by position. The options that are not
    ``common`` are folded away. ``start`` has the form's first values, and ``strike`` the columns of
    a result whose strings can be replaced. ``takes`` are the tools whose results it can read."""

    screen: str
    title: str
    button: str
    about: str
    command: str
    settings: type[Settings]
    source: str | None
    common: tuple[str, ...]
    example: Mapping[str, object]
    start: Mapping[str, object] = field(default_factory=dict)
    strike: tuple[str, ...] = ()
    takes: tuple[str, ...] = ()


TOOLS = {
    "score": Tool(
        "explore",
        "Score a list",
        "Score",
        "Any measures of a whole list of strings, as a table.",
        "score",
        ScoreSettings,
        "items",
        ("items", "measures"),
        {"items": "files/example-words.txt"},
    ),
    "select": Tool(
        "stimuli",
        "Select words",
        "Select words",
        "Real words for each cell of a design. The cells differ in the factors, and agree in the "
        "controls.",
        "select",
        SelectSettings,
        None,
        ("split", "controls", "ranges", "per_cell", "corpus", "norms", "pool"),
        {
            "split": ["zipf=2.5:3.3,4.2:", "n=:1,4:"],
            "controls": ["length"],
            "ranges": ["length=5:7"],
            "per_cell": 20,
        },
        strike=("word",),
    ),
    "match": Tool(
        "stimuli",
        "Match pseudowords",
        "Match pseudowords",
        "A pseudoword for each word, with its length and syllables and nearly its neighbourhood.",
        "match",
        MatchSettings,
        "words",
        ("words", "per_word", "kind", "corpus"),
        {"words": "files/example-words.txt", "per_word": 1},
        {"per_word": 1},
        ("pseudoword", "control"),
        ("select",),
    ),
    "nonwords": Tool(
        "stimuli",
        "Nonwords",
        "Make nonwords",
        "Nonwords made by changing the letters of words, as for a rating study.",
        "nonwords",
        NonwordSettings,
        None,
        ("natural", "per_length", "lengths", "spread", "corpus"),
        {"natural": True, "per_length": 10, "spread": "P"},
        {"natural": True, "per_length": 15},
        ("nonword",),
    ),
    "primes": Tool(
        "stimuli",
        "Primes",
        "Make primes",
        "Form primes for each target. A substituted prime is the control of a transposed one.",
        "primes",
        PrimeSettings,
        "targets",
        ("targets", "types", "position", "corpus"),
        {"targets": "files/example-pairs.csv", "types": ["identity", "transposed", "substituted"]},
        {"types": ["transposed", "substituted"]},
        ("prime",),
        ("select", "match", "nonwords"),
    ),
    "screen": Tool(
        "stimuli",
        "Check a list",
        "Check",
        "Finds the nonwords of your own list that sound like a word, or that a reader would strike "
        "out for another reason.",
        "screen",
        ScreenSettings,
        "items",
        ("items", "corpus"),
        {"items": "files/example-nonwords.txt"},
    ),
    "trials": Tool(
        "experiment",
        "Build the experiment",
        "Build the experiment",
        "Counterbalanced lists, and one page that runs them in any browser and saves the data.",
        "trials",
        TrialSettings,
        "stimuli",
        (
            "stimuli",
            "task",
            "rotate",
            "by",
            "practice",
            "blocks",
            "language",
            "consent",
            "simulate",
        ),
        {"stimuli": "files/example-pairs.csv", "blocks": 2, "simulate": 12},
        takes=("match", "nonwords", "primes"),
    ),
    "power": Tool(
        "experiment",
        "Plan the sample",
        "Compute power",
        "How many participants your lists need, for an effect of a given size.",
        "power",
        PowerSettings,
        "lists",
        ("lists", "effects", "factors", "response", "pilot"),
        {"lists": "files/example-lists.csv", "effects": ["prime=40"]},
        takes=("trials",),
    ),
    "preview": Tool(
        "analyse",
        "Read the data",
        "Read",
        "Shows which columns were taken for the participants, the items and the responses.",
        "rate-compare",
        PreviewSettings,
        "ratings",
        ("ratings",),
        {"ratings": "files/example-times.csv"},
        takes=("trials",),
    ),
    "analyse": Tool(
        "analyse",
        "Mixed model",
        "Analyse",
        "A factorial experiment: cell means, a mixed model, contrasts and a methods paragraph.",
        "analyse",
        AnalyseSettings,
        "data",
        ("data", "response", "factors", "where", "trim", "formula"),
        {
            "data": "files/example-times.csv",
            "response": "log(rt)",
            "factors": ["lexicality"],
        },
        takes=("trials", "preview"),
    ),
    "compare": Tool(
        "analyse",
        "Compare with a measure",
        "Compare",
        "How reliable the ratings are, and how well a measure such as P predicts them.",
        "rate-compare",
        CompareSettings,
        "ratings",
        ("ratings", "predictor", "where"),
        {"ratings": "files/example-ratings.csv", "predictor": "wordlikeness"},
        takes=("trials", "preview"),
    ),
    "train": Tool(
        "models",
        "Train a model",
        "Train",
        "A network learns to spell a language's words back. It takes about a minute.",
        "train",
        TrainSettings,
        None,
        ("corpus",),
        {"corpus": "wordfreq:fr"},
    ),
}
