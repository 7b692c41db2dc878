"""A power analysis in sentences that a preregistration can quote."""

import pandas as pd

from orthonet.analysis.power.curves import TARGETS, Curves
from orthonet.core.wording import in_words
from orthonet.report import methods
from orthonet.stats.planted import FactorTerm
from orthonet.stats.population import DEFAULT, GIVEN, OF, PILOT, Population
from orthonet.stats.slopes import UNITS

_UNITS = {"rt": " ms", "accuracy": "", "rating": " points"}
_ANALYSED = {
    "rt": "the times of correct responses",
    "accuracy": "the proportion correct",
    "rating": "the ratings",
}
_SDS = {
    "participant": "participants",
    "item": "items",
    "residual": "the residual",
    "participant-slope": "participants' slopes",
    "item-slope": "items' slopes",
}
_FITTED_TO = {
    "rt": "the lexical decisions of Freeman et al. (2010), scaled to the mean time of Balota et "
    "al. (2007)",
    "accuracy": "the lexical decisions of Freeman et al. (2010)",
    "rating": "the wordlikeness judgments of Hayes and White (2013), scaled to the rating scale",
}


def findings(samples: pd.DataFrame) -> list[str]:
    """A sentence for each term and number of items."""
    sentences = []
    for row in samples.to_dict("records"):
        needed = {target: row[name] for name, target in TARGETS.items()}
        reached = [f"{target:.0%} with {n:,}" for target, n in needed.items() if pd.notna(n)]
        missed = [target for target, n in needed.items() if pd.isna(n)]
        clauses = [f"power reaches {in_words(reached)} participants"] if reached else []
        if missed:
            limit = f"the items limit it to {int(100 * row['ceiling'])}%"
            clauses.append(f"no number of participants gives a power of {missed[0]:.0%}: {limit}")
        term = row["term"].replace(":", " × ")
        sentences.append(f"For {term} with {row['items']:,} items, {', but '.join(clauses)}.")
    return sentences


def paragraph(curves: Curves, samples: pd.DataFrame, sds: pd.DataFrame) -> list[str]:
    population = curves.population
    effects = [_effect(curves, term) for term in curves.effects]
    balanced = f"These samples are multiples of {curves.layout.step}, which balances the design."
    return [
        f"We will analyse {_ANALYSED[population.response]}{_among(curves)} with "
        f"{methods.MIXED_MODELS[_family(population)]}, with {_random_effects(curves)}.",
        f"Power was computed for our own lists, at α = .05 (two-sided), for {in_words(effects)}.",
        *_assumptions(population, sds),
        *findings(samples),
        *([balanced] if curves.layout.step > 1 and samples["n_80"].notna().any() else []),
        "The computation drew the variance estimates from their sampling distributions, and "
        "refitted no model.",
        methods.versions(["numpy", "scipy"]),
    ]


def _family(population: Population) -> str:
    if population.points is None:
        return "gaussian"
    return "binomial" if len(population.points) == 2 else "ordinal"


def _among(curves: Curves) -> str:
    share = curves.layout.item_counts.sum() / curves.layout.all_items
    return "" if share == 1 else f" for words, which are {share:.0%} of the items counted below,"


def _random_effects(curves: Curves) -> str:
    parts = ["random intercepts for participants and items"]
    for unit in UNITS:
        if terms := [" × ".join(term) for term in curves.layout.slopes[unit]]:
            parts.append(f"by-{unit} slopes of {in_words(terms)}")
    return in_words(parts)


def _effect(curves: Curves, term: FactorTerm) -> str:
    sizes = (
        in_words([f"{size:g}" for size in curves.effects[term]])
        + _UNITS[curves.population.response]
    )
    if len(term) > 1:
        return f"a difference of differences of {sizes} for {' × '.join(term)}"
    first, *others = curves.layout.cells[term[0]].cat.categories
    return f"an effect of {term[0]} of {sizes} ({in_words(others)} less {first})"


def _sd_of(name: str) -> str:
    kind, of, term = name.partition(OF)
    return f"{_SDS[kind]}{of}{term.replace(':', ' × ')}"


def _assumptions(population: Population, sds: pd.DataFrame) -> list[str]:
    unit = _UNITS[population.response]
    sources = {
        GIVEN: "We assumed",
        PILOT: "Our pilot gave",
        DEFAULT: f"From {_FITTED_TO[population.response]}, we took",
    }
    # No data are behind the default of the items' slopes.
    is_assumed = (sds["name"] == "item-slope") & (sds["source"] == DEFAULT)
    sentences = []
    for source, rows in sds.groupby(sds["source"].mask(is_assumed, GIVEN), sort=False):
        sizes = [
            f"{sd:.3g}{unit} for {_sd_of(name)}"
            for name, sd in zip(rows["name"], rows["sd"], strict=True)
        ]
        sentences.append(
            f"{sources[str(source)]} {'SDs' if len(sizes) > 1 else 'an SD'} of {in_words(sizes)}."
        )
    if population.response == "rt":
        return [*sentences, f"We allowed for the loss of {population.error_rate:.1%} of trials."]
    mean = "The highest cell's mean" if population.mean_is_highest else "The mean"
    scale = ""
    if population.response == "rating" and population.points is not None:
        scale = f", on a scale from 1 to {len(population.points)}"
    return [*sentences, f"{mean} was taken to be {population.mean:.3g}{scale}."]
