"""Each step of the paper in turn."""

from orthonet.analysis.compare import run as compare
from orthonet.analysis.evaluate.run import evaluate
from orthonet.analysis.replicate.document import describe
from orthonet.analysis.replicate.model import trained_model, write_with_model
from orthonet.analysis.replicate.published import table_1
from orthonet.analysis.replicate.results import HIGHEST_P, SIMULATED, Replication, beside_the_paper
from orthonet.analysis.replicate.settings import ReplicateSettings
from orthonet.core import public
from orthonet.exclusions.ratings import read_ratings
from orthonet.exclusions.settings import RatingsFile
from orthonet.measures.scores import score
from orthonet.models.loading import load_model
from orthonet.report.page import reserve_page, write_page
from orthonet.stats.simulation import simulate_ratings
from orthonet.stimuli.nonwords.run import make_nonwords

_TABLES = ("figures", "by_length", "by_syllables", "table_1_paper", "table_1", "nonwords")
_PLOTS = ("learning_curve", "by_length", "table_1")


@public(ReplicateSettings)
def replicate(settings: ReplicateSettings) -> Replication:
    """Replicate Sibley and Kello's paper, and write a report beside its published figures.

    It trains a model (unless given one), tests it, makes the 600 nonwords and compares their scores
    with ratings. Without ``ratings``, nine raters are simulated. Called again with the same
    ``out``, it takes up its training where that stopped.

    Returns
    -------
    Replication
        Our figures beside the paper's, and the results that they come from.

    Notes
    -----
    Missing ratings are treated as ``rate_compare`` treats them. As in the paper, nonwords with P
    above 4 are left out of the comparison.

    Examples
    --------
    >>> import orthonet
    >>> small = orthonet.train(orthonet.load_corpus().words[:999], hidden=40, bridge=40, steps=99)
    >>> orthonet.replicate(model=small.model, out="replication").figures.loc[0].tolist()
    ['Words in the corpus', '74,265', '999']
    """
    out, ratings, seed, progress = settings.out, settings.ratings, settings.seed, settings.progress
    reading_options = settings.part(RatingsFile)
    notes: list[str] = []
    reserve_page(
        out, "replication", _TABLES + compare.TABLES, _PLOTS + compare.PLOTS, compare.SCRIPTS
    )
    if ratings is not None:
        # A fault in the file should not wait for the training.
        read_ratings(ratings, **reading_options)
    if settings.model is None:
        model, is_new = trained_model(settings, notes)
    else:
        model, is_new = load_model(settings.model), False

    published, rho = table_1(model)
    accuracy = evaluate(model, seed=seed, progress=progress)
    design = make_nonwords(model.corpus, iterations=5, seed=seed)
    scores = score(design["nonword"], model, measures=["correct", "P", "ngram"])
    notes += [model.note, *model.corpus.notes, *design.attrs.pop("notes")]
    design = design.assign(correct=scores["correct"], P=scores["P"])
    if ratings is None:
        ratings = simulate_ratings(design["nonword"].tolist(), scores["ngram"], seed=seed)
        notes.append(SIMULATED)
    comparison = compare.rate_compare(
        ratings, model=model, max_p=HIGHEST_P, seed=seed, progress=progress, **reading_options
    )
    figures = beside_the_paper(accuracy, design, comparison, rho)
    every_note = tuple(dict.fromkeys([*notes, *comparison.notes]))
    result = Replication(figures, accuracy, comparison, every_note, design, published, rho)
    if is_new:
        write_with_model(describe(result), out)
    else:
        write_page(describe(result), out, "replication")
    return result
