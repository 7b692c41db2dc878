"""From a file of studies to the table, and the report."""

import pandas as pd

from orthonet.analysis.benchmark import results
from orthonet.analysis.benchmark.document import PLOTS, TABLES, describe
from orthonet.analysis.benchmark.scoring import Scorer
from orthonet.analysis.benchmark.settings import BenchmarkSettings
from orthonet.analysis.benchmark.study import read_study
from orthonet.analysis.benchmark.study_file import read_entries
from orthonet.core import listed, public, say
from orthonet.core.files import reading
from orthonet.measures.provenance import model_sentence
from orthonet.models.loading import open_model
from orthonet.report.page import reserve_page, write_page


@public(BenchmarkSettings)
def benchmark(settings: BenchmarkSettings) -> results.Benchmark:
    """Find how well each model and measure predicts the item means of several studies.

    Parameters
    ----------
    studies : path
        A TOML file with a ``[[study]]`` block for each set of human data.
    own : dict of str to callable, optional
        Measures of your own. Each takes the list of strings and a model, and gives a number for
        each string.

    Returns
    -------
    Benchmark
        Each correlation with its interval and ceiling, and the paired differences between them.

    Notes
    -----
    An item's mean is over the raters who have it. An item that any model cannot read, or that lacks
    a value to partial out, is left out of all its study's rows, with a warning.

    References
    ----------
    Zou (2007), Psychological Methods, 12(4), 399-413.

    Examples
    --------
    >>> import orthonet, pathlib
    >>> means = "item,rating\\nblick,5\\nbnick,2\\nstamb,4\\ntlorf,1\\nprane,6\\n"
    >>> _ = pathlib.Path("means.csv").write_text(means)
    >>> _ = pathlib.Path("studies.toml").write_text('[[study]]\\nfile = "means.csv"')
    >>> table = orthonet.benchmark("studies.toml", measures=["bigram"]).table
    >>> table["measure"].tolist()
    ['bigram', 'corpus_4gram', 'corpus_5gram', 'common_4gram', 'common_5gram']
    """
    reading(settings.studies)
    if settings.report is not None:
        reserve_page(settings.report, "benchmark", TABLES, PLOTS, option="report")
    entries = read_entries(settings.studies, settings.folder)
    models = [open_model(source) for source in listed(settings.model) or [None]]
    studies = [read_study(entry, models, settings) for entry in entries]
    split_halves = [results.halves_of(study, settings.seed, study.notes) for study in studies]
    drawn = any(halves is not None and not halves.exhaustive for halves in split_halves)
    if not drawn:
        settings.refuse(["seed"], "where no raters are split at random")
    scorer = Scorer(models, studies, settings)
    notes, scored, tables = list(scorer.notes), {}, []
    for study, halves in zip(studies, split_halves, strict=True):
        response = pd.Series(study.trials.item_means, study.items)
        exclusions = (study.exclusions, len(study.trials.rating)) if study.exclusions else None
        scored[study.name] = items = results.Scored(response, *scorer(study), exclusions)
        ceiling = None if halves is None else results.ceiling_of(items, halves, study.notes)
        tables.append(results.agreement(study.name, items, ceiling, study.notes))
        notes += [say("Study {}: {}", study.name, note) for note in study.notes]
    if drawn:
        notes.append(f"Raters were split into halves with seed {settings.seed}.")
    table = pd.concat(tables, ignore_index=True)
    found = results.Benchmark(
        table,
        scored,
        tuple(dict.fromkeys(notes)),
        scorer.hashes,
        (*map(model_sentence, models), *scorer.sources),
    )
    if settings.report is not None:
        write_page(describe(found), settings.report, "benchmark", "report")
    return found
