"""From ratings to every statistic, and the report."""

from orthonet.analysis.compare.document import describe
from orthonet.analysis.compare.results import Comparison, all_statistics
from orthonet.analysis.compare.settings import CompareSettings
from orthonet.analysis.compare.study import prepare
from orthonet.core import OrthonetError, examples, listed, named, public, say
from orthonet.exclusions.ratings import Ratings, read_ratings
from orthonet.exclusions.settings import RatingsFile
from orthonet.measures import registry
from orthonet.models.loading import open_model
from orthonet.models.model import Model
from orthonet.report.page import reserve_page, write_page

# What a report may hold, which must be known before there is one.
TABLES = (
    "trials", "items", "items_left_out", "worst_items", "raters", "reliability", "regression",
    "anova", "anova_means", "mixed_model", "logistic_model", "ordinal_model", "thresholds",
    "shares", "predicted_shares",
    "measures", "exclusions",
)  # fmt: skip
PLOTS, SCRIPTS = ("by_item", "by_rating", "by_measure", "rating_shares"), ("analysis.R",)


@public(CompareSettings)
def rate_compare(settings: CompareSettings) -> Comparison:
    """Reliability, the paper's ANOVA, the item regression and a mixed model, for any ratings.

    With a list for ``model``, the first is analysed and all are compared. A missing rating is left
    out and counted, and no rater or item goes for having gaps.

    Parameters
    ----------
    ratings : path, list of paths or DataFrame
        A long or wide table, item means, a folder, or an experiment program's export.

    Returns
    -------
    Comparison
        Each statistic, and the reason for any that the data do not allow.

    References
    ----------
    Sibley, D. E., Kello, C. T., Plaut, D. C., & Elman, J. L. (2008). Large-scale modeling of
    wordform learning and representation. Cognitive Science, 32(4), 741–754.

    Examples
    --------
    >>> import orthonet, pandas as pd
    >>> means = pd.DataFrame({"item": ["blick", "bnick", "stamb", "tlorf"], "rating": [5, 2, 4, 1]})
    >>> orthonet.rate_compare(means, predictor="wordlikeness").regression.slope > 0
    True
    """
    if settings.out is not None:
        of_models = ("models", "model_scores") if len(listed(settings.model)) > 1 else ()
        reserve_page(settings.out, "ratings", TABLES + of_models, PLOTS, SCRIPTS)
    models = [open_model(source) for source in listed(settings.model) or [None]]
    for model in models:
        registry.check_model(["P"], model)
    study = prepare(_read(settings, models[0]), models, settings)
    comparison = all_statistics(study, seed=settings.seed, progress=settings.progress)
    if settings.out is not None:
        write_page(describe(comparison), settings.out, "ratings")
    return comparison


def _read(settings: CompareSettings, model: Model) -> Ratings:
    """The user's column wins over a measure of its name, unless that is one of the usual ones."""
    name = settings.predictor
    measures = [measure for measure in registry.NUMERIC if not registry.lack(measure, model)]
    keep = [] if name in measures and name in registry.usual(model) else [name]
    ratings = read_ratings(settings.ratings, keep=keep, **settings.part(RatingsFile))
    if name not in measures and name not in ratings.trials:
        table = ratings.log.table
        raise OrthonetError(
            say("{} has no column {!r} with values, for {predictor}.", table.name, name),
            f"It has {examples(filter(None, table.header), 60)}. Name one of those, or a measure",
            [named("predictor", measure) for measure in measures],
        )
    return ratings
