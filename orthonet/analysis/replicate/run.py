"""Each step of the paper in turn."""

from pathlib import Path

from orthonet.analysis.compare.run import check_folder, rate_compare
from orthonet.analysis.evaluate.run import evaluate
from orthonet.analysis.replicate.document import describe
from orthonet.analysis.replicate.published import table_1
from orthonet.analysis.replicate.results import HIGHEST_P, Replication, beside_the_paper
from orthonet.analysis.replicate.settings import ReplicateSettings
from orthonet.core import public
from orthonet.measures.scores import score
from orthonet.models.loading import load_model
from orthonet.report.page import write_page
from orthonet.responses.ratings import read_ratings
from orthonet.responses.settings import RatingsFile
from orthonet.stats.simulation import simulate_ratings
from orthonet.stimuli.nonwords.run import make_nonwords
from orthonet.training.run import train

SIMULATED = (
    "The paper's ratings were never published. The ratings here are simulated from a letter "
    "4-gram and noise. They show the analysis at work, and say nothing about people."
)


@public(ReplicateSettings, rest="how")
def replicate(settings: ReplicateSettings) -> Replication:
    """Train (unless given a ``model``), test, make the 600 nonwords and compare with ratings.

    Without ``ratings``, nine raters are simulated.

    >>> import orthonet
    >>> orthonet.replicate(model="reference", out="replication").figures.loc[0].tolist()
    ['Words in the corpus', '74,265', '74,265']
    """
    out, ratings, seed, progress = settings.out, settings.ratings, settings.seed, settings.progress
    how, source = settings.part(RatingsFile), settings.model
    check_folder(out)
    if ratings is not None:
        read_ratings(ratings, **how)  # A fault in the file should not wait for the training.
    if source is None:
        path, recipe, device = Path(out, "model.safetensors"), settings.recipe, settings.device
        source = train(out=path, recipe=recipe, seed=seed, device=device, progress=progress).model
    model = load_model(source)

    published, rho = table_1(model)
    accuracy = evaluate(model, seed=seed, progress=progress)
    design = make_nonwords(model.corpus, iterations=5, seed=seed)
    scores = score(design["nonword"], model, measures=["correct", "P", "ngram"])
    notes = [model.note, *model.corpus.notes, *design.attrs.pop("notes")]
    design = design.assign(correct=scores["correct"], P=scores["P"])
    if ratings is None:
        ratings = simulate_ratings(design["nonword"].tolist(), scores["ngram"], seed=seed)
        notes.append(SIMULATED)
    comparison = rate_compare(
        ratings, model=model, max_p=HIGHEST_P, seed=seed, progress=progress, **how
    )
    figures = beside_the_paper(accuracy, design, comparison, rho)
    every_note = tuple(dict.fromkeys([*notes, *comparison.notes]))
    result = Replication(figures, accuracy, comparison, every_note, design, published, rho)
    write_page(describe(result), out)
    return result
