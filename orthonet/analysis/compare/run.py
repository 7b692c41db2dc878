"""The paper's comparison of a model with people's ratings."""

from collections.abc import Sequence

import pandas as pd

from orthonet.analysis.compare import document as compare_report
from orthonet.analysis.compare.results import Comparison, analyse
from orthonet.analysis.compare.study import prepare
from orthonet.core import defaults
from orthonet.core.errors import OrthonetError
from orthonet.core.files import PathLike
from orthonet.core.progress import Progress, silent
from orthonet.lexicon.neighbours import Lexicon, load_lexicon
from orthonet.lexicon.settings import CorpusSource
from orthonet.measures.scores import available
from orthonet.measures.translation import NO_TARGET
from orthonet.models.loading import ModelSource, load_model
from orthonet.responses.ratings import read_ratings


def rate_compare(
    ratings: PathLike | Sequence[PathLike] | pd.DataFrame,
    *,
    model: ModelSource | Sequence[ModelSource] = None,
    predictor: str = "P",
    lexicon: CorpusSource | Lexicon | None = None,
    max_p: float | None = None,
    exclude: str | Sequence[str] = (),
    item: str | None = None,
    rating: str | None = None,
    participant: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    scale: str | None = None,
    where: str | Sequence[str] = (),
    trim: str | None = None,
    out: PathLike | None = None,
    seed: int = defaults.SEED,
    progress: Progress = silent,
) -> Comparison:
    """Reliability, the paper's ANOVA, the item regression and a mixed model, for any ratings.

    ``ratings`` is a file, a folder, a list of them or a DataFrame. With a list for ``model``, the
    first is analysed and all are compared. ``predictor`` is a measure that ``score`` gives, or else
    a column of the ratings. ``exclude`` names raters, or is ``"flagged"``. ``out`` is a folder for
    the report. The rest are the options of ``orthonet rate-compare``.
    """
    if predictor in ("participant", "item", "rating"):
        raise OrthonetError(f"The {predictor} cannot be the predictor. Name a measure, such as P.")
    if max_p is not None and not max_p > 0:
        raise OrthonetError(f"--max-p must be above 0; got {max_p}. The paper used 4.")
    if out is not None:
        compare_report.check_folder(out)
    sources = model if isinstance(model, Sequence) and not isinstance(model, str) else [model]
    models = [load_model(source) for source in sources or [None]]
    if any("P" not in available(each) for each in models):
        raise OrthonetError(NO_TARGET)
    measures = available(models[0])
    where = [where] if isinstance(where, str) else where
    try:
        read = read_ratings(
            ratings,
            item=item,
            rating=rating,
            participant=participant,
            sheet=sheet,
            encoding=encoding,
            scale=scale,
            where=where,
            trim=trim,
            keep=[] if predictor in measures else [predictor],
        )
    except OrthonetError as error:
        if error.option != "predictor":
            raise
        raise OrthonetError(f"{error}\nThe measures are {', '.join(measures)}.") from error
    study = prepare(
        read,
        models,
        load_lexicon(models[0].corpus, lexicon),
        predictor=predictor,
        max_p=max_p,
        selection=[f"--where {it}" for it in where] + [f"--trim {trim}"] * bool(trim),
        exclude=[exclude] if isinstance(exclude, str) else list(map(str, exclude)),
        progress=progress,
    )
    comparison = analyse(study, seed=seed, progress=progress)
    if out is not None:
        compare_report.write(comparison, out)
    return comparison
