"""The parts that every methods paragraph has: exclusions, versions and references."""

import re
from collections.abc import Iterable, Sequence
from importlib import metadata

from orthonet.core import counted
from orthonet.core.document import Bullets, Section
from orthonet.core.wording import in_words
from orthonet.version import __version__

TITLE = "Methods"
MIXED_MODELS = {
    "gaussian": "a linear mixed model (Bates et al., 2015), fitted by REML",
    "binomial": "a logistic mixed model (Bates et al., 2015), fitted by Laplace's method",
    "ordinal": "a cumulative logit mixed model (McCullagh, 1980), fitted by Laplace's method",
}
# By the first author and the year, as a paragraph cites them.
_REFERENCES = {
    ("Balota", 2007): "Balota, D. A., Yap, M. J., Cortese, M. J., Hutchison, K. A., Kessler, B., "
    "Loftis, B., Neely, J. H., Nelson, D. L., Simpson, G. B., & Treiman, R. (2007). The English "
    "Lexicon Project. Behavior Research Methods, 39(3), 445–459.",
    ("Bates", 2015): "Bates, D., Mächler, M., Bolker, B., & Walker, S. (2015). Fitting linear "
    "mixed-effects models using lme4. Journal of Statistical Software, 67(1), 1–48.",
    ("Clark", 1973): "Clark, H. H. (1973). The language-as-fixed-effect fallacy: A critique of "
    "language statistics in psychological research. Journal of Verbal Learning and Verbal "
    "Behavior, 12(4), 335–359.",
    ("Coltheart", 1977): "Coltheart, M., Davelaar, E., Jonasson, J. T., & Besner, D. (1977). "
    "Access to the internal lexicon. In S. Dornic (Ed.), Attention and performance VI "
    "(pp. 535–555). Erlbaum.",
    ("Feldt", 1965): "Feldt, L. S. (1965). The approximate sampling distribution of "
    "Kuder-Richardson reliability coefficient twenty. Psychometrika, 30(3), 357–370.",
    ("Freeman", 2010): "Freeman, E., Heathcote, A., Chalmers, K., & Hockley, W. (2010). Item "
    "effects in recognition memory for words. Journal of Memory and Language, 62(1), 1–18.",
    ("Hayes", 2013): "Hayes, B., & White, J. (2013). Phonological naturalness and phonotactic "
    "learning. Linguistic Inquiry, 44(1), 45–75.",
    ("Holm", 1979): "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics, 6(2), 65–70.",
    ("Itzhak", 2022): "Itzhak, I., & Levy, O. (2022). Models in a spelling bee: Language models "
    "implicitly learn the character composition of tokens. In Proceedings of the 2022 Conference "
    "of the North American Chapter of the Association for Computational Linguistics: Human "
    "Language Technologies (pp. 5061–5068).",
    ("Keuleers", 2011): "Keuleers, E., & Brysbaert, M. (2011). Detecting inherent bias in lexical "
    "decision experiments with the LD1NN algorithm. The Mental Lexicon, 6(1), 34–52.",
    ("Kuznetsova", 2017): "Kuznetsova, A., Brockhoff, P. B., & Christensen, R. H. B. (2017). "
    "lmerTest package: Tests in linear mixed effects models. Journal of Statistical Software, "
    "82(13), 1–26.",
    ("Matuschek", 2017): "Matuschek, H., Kliegl, R., Vasishth, S., Baayen, H., & Bates, D. (2017). "
    "Balancing Type I error and power in linear mixed models. Journal of Memory and Language, 94, "
    "305–315.",
    ("McCullagh", 1980): "McCullagh, P. (1980). Regression models for ordinal data. Journal of the "
    "Royal Statistical Society: Series B, 42(2), 109–142.",
    ("Popović", 2015): "Popović, M. (2015). chrF: Character n-gram F-score for automatic MT "
    "evaluation. In Proceedings of the Tenth Workshop on Statistical Machine Translation "
    "(pp. 392–395).",
    ("Sibley", 2008): "Sibley, D. E., Kello, C. T., Plaut, D. C., & Elman, J. L. (2008). "
    "Large-scale modeling of wordform learning and representation. Cognitive Science, 32(4), "
    "741–754.",
    ("Speer", 2022): "Speer, R. (2022). rspeer/wordfreq: v3.0 (v3.0.2) [Computer software]. "
    "Zenodo. https://doi.org/10.5281/zenodo.7199437",
    ("van Heuven", 2014): "van Heuven, W. J. B., Mandera, P., Keuleers, E., & Brysbaert, M. "
    "(2014). SUBTLEX-UK: A new and improved word frequency database for British English. "
    "Quarterly Journal of Experimental Psychology, 67(6), 1176–1190.",
    ("Yarkoni", 2008): "Yarkoni, T., Balota, D., & Yap, M. (2008). Moving beyond Coltheart's N: "
    "A new measure of orthographic similarity. Psychonomic Bulletin & Review, 15(5), 971–979.",
    ("Zou", 2007): "Zou, G. Y. (2007). Toward using confidence intervals to compare "
    "correlations. Psychological Methods, 12(4), 399–413.",
}


def section(sentences: Iterable[str]) -> Section:
    """One paragraph, and the works that it cites."""
    text = " ".join(filter(None, sentences))
    cited = [
        reference
        for (author, year), reference in _REFERENCES.items()
        if re.search(rf"{author}( et al\.| and \w+)?(, |'s \(| \(){year}", text)
    ]
    return Section(TITLE, [text, Bullets(cited)] if cited else [text])


def versions(libraries: Sequence[str], seed: int | None = None) -> str:
    found = ", ".join(f"{name} {metadata.version(name)}" for name in libraries)
    drawn = "" if seed is None else f", with the random seed {seed}"
    return f"The software was orthonet {__version__} ({found}){drawn}."


def exclusions(counts: dict[str, int], left: int, unit: str = "trial") -> str:
    """Every rule in order, even one that left nothing out. ``unit`` is what they count."""
    if not counts:
        return f"No {unit} was excluded."
    total = remaining = left + sum(counts.values())
    parts = []
    for reason, count in counts.items():
        of_what = " of the rest" if remaining < total else ""
        share = f" ({count / remaining:.1%}{of_what})"
        parts.append(f"{count:,}{share} {reason}" if count else f"none {reason}")
        remaining -= count
    return f"Of {counted(total, unit)}, we excluded {in_words(parts)}, which left {left:,}."
