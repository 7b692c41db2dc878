"""How usual a string's letter sequences are in the corpus."""

from orthonet.lexicon.ngrams import BigramCounts, NgramModel
from orthonet.measures.measure import Measure

NGRAM = Measure(
    "ngram",
    "the mean log10 probability of a letter under a Witten-Bell 4-gram",
    lambda sample: sample.materials.built(NgramModel).per_letter(sample.strings),
    step=0.12,
    label="4-gram",
)
BIGRAM = Measure(
    "bigram",
    "mean log10 bigram frequency",
    lambda sample: sample.materials.built(BigramCounts).mean_log(sample.strings),
    step=0.12,
)
