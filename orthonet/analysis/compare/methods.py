"""The methods paragraph of a comparison with ratings."""

from orthonet.analysis.compare.results import Comparison
from orthonet.analysis.compare.sentences import counts, left_out
from orthonet.core.wording import in_words
from orthonet.measures.provenance import counted_in, definitions, model_sentence
from orthonet.report import methods as parts
from orthonet.stats.anova import BINS

_LIBRARIES = ("torch", "numpy", "scipy", "pandas", "statsmodels", "pingouin")


def methods(comparison: Comparison) -> list[str]:
    """It names only the analyses that ran."""
    study, found = comparison.study, comparison.anova
    noun, person, own = study.noun, study.person, study.own_predictor
    ours = [row.measure for row in comparison.measures if not own or row.measure != study.predictor]
    source = ", supplied with the data" if own else ""
    sentences = [
        f"The analysis covered {counts(comparison)}.",
        "" if study.item_means else parts.exclusions(study.exclusions, len(study.trials.rating)),
        *left_out(comparison),
        f"The predictor was {study.title(study.predictor)}{source}.",
        *definitions(ours),
        *map(model_sentence, study.models),
        *counted_in(study.lexicon, study.models[0].corpus, ours),
    ]
    repeats = study.trials.repeats
    ran = {
        f"Repeated {noun}s were averaged for item means and reliability only.": repeats,
        "Cronbach's α has the interval of Feldt (1965).": comparison.alpha,
        "The ceiling is the Spearman-Brown corrected mean correlation between the item means of "
        f"halves of the {person}s.": comparison.split_half,
        f"Mean {noun}s were regressed on the predictor by least squares.": comparison.regression,
        f"Each {person}'s responses were cut into {BINS} quantile bins.": found and found.binned,
        f"Each {person}'s mean of the predictor at each response level entered a repeated-measures "
        f"ANOVA, which was also tested against {found.permutations if found else 0:,} "
        "permutations of the predictor over items.": found,
        "A linear mixed model with crossed random intercepts for participants and items (Bates et "
        "al., 2015) was fitted to the trials by REML, with Satterthwaite's degrees of freedom "
        "(Kuznetsova et al., 2017).": comparison.mixed,
        "A logistic mixed model with the same terms was fitted by Laplace's approximation, with "
        "Wald's tests.": comparison.logistic,
        "The variance that the predictor adds was tested in a nested regression over "
        f"{in_words(list(map(study.title, comparison.controls)))}.": comparison.added,
        "Correlations were compared with the interval of Zou (2007) and Williams's t.": (
            comparison.added or comparison.model_pairs
        ),
    }
    sentences += [sentence for sentence, result in ran.items() if result]
    return [*sentences, parts.versions(_LIBRARIES, comparison.seed)]
