import pandas as pd
import pytest

from orthonet import OrthonetError, make_trials, match_words, score, screen_items, select_words
from orthonet.lexicon.corpora import built_in_corpus, load_corpus
from orthonet.lexicon.lemmas import common_lemmas
from orthonet.phonology.phonemes import unstressed
from orthonet.phonology.pronouncer import pronouncer
from orthonet.stimuli.screens.obscenities import obscenity_pattern


@pytest.mark.parametrize(
    ("language", "kept", "left_out"),
    [
        ("en", "garden soggy kidnap corner", "perry pandora balboa lusk walked"),
        ("fr", "table porte bavure fenêtre", "parking jogging reposée ducale"),
        ("de", "Kindheit Haus Milch laufen", "Sybille Tübingen Hosting Peter geahnt chillen"),
    ],
)
def test_the_pool_has_words_and_no_names_or_loans(language, kept, left_out):
    pool = common_lemmas(built_in_corpus(language))
    assert set(kept.split()) <= set(pool.values())
    assert pool.keys().isdisjoint(left_out.lower().split())


def test_german_nouns_and_their_pseudowords_have_capitals(tmp_path):
    words = select_words(language="de", split="zipf=:3.3,4.3:", controls="length", per_cell=12)
    assert words.table["word"].str.istitle().any() and words.table["word"].str.islower().any()
    assert "German" in " ".join(words.methods) and "wordfreq:de" in " ".join(words.methods)
    assert "ß and ss" in " ".join(words.methods) and "Speer, 2022" in " ".join(words.methods)
    matches = match_words(words.table, per_word=1)
    assert list(matches.table["word"]) == list(words.table["word"])
    assert (matches.table["pseudoword"].str.istitle() == words.table["word"].str.istitle()).all()
    assert "German" in " ".join(matches.methods) and "wordfreq:de" in " ".join(matches.methods)
    notes = make_trials(matches.table, practice=10, out=tmp_path).attrs["notes"]
    assert "found no unintended predictor" in " ".join(notes)
    assert pd.read_csv(tmp_path / "practice.csv")["item"].str.istitle().any()


@pytest.mark.parametrize(
    ("language", "strings", "words"),
    [
        ("fr", "thable thube tabble", "table tube table"),
        ("de", "vingen rekte", "fingen reckte"),
    ],
)
def test_homophones_are_found_in_the_languages_own_sounds(language, strings, words):
    found = screen_items(strings.split(), language=language)["homophone"]
    assert list(found) == words.split()


@pytest.mark.parametrize(
    ("language", "strings"),
    [("fr", "thoure wable chaning football pownew"), ("de", "baby thinkty workshow newight")],
)
def test_no_string_gets_english_sounds(language, strings):
    voice = pronouncer(built_in_corpus(language)).voice
    for string in strings.split():
        sounds = set(unstressed(voice.read(string)))
        assert sounds and sounds.isdisjoint(["θ", "ð", "ɹ", "eɪ", "əʊ", "ɒ", "ɜː", "ɔː", "əl"])


@pytest.mark.parametrize(
    ("language", "string", "ipa"), [("de", "lix", "lɪks"), ("de", "xi", "ksiː"), ("es", "xi", "si")]
)
def test_a_string_that_could_be_a_numeral_keeps_its_vowel(language, string, ipa):
    voice = pronouncer(built_in_corpus(language)).voice
    assert "".join(unstressed(voice.read(string))) == ipa


def test_a_word_below_a_short_list_has_no_frequency():
    zipfs = score(["kitap", "zırlamık"], language="tr", measures=["zipf"])["zipf"]
    assert zipfs[0] > 4 and pd.isna(zipfs[1])
    assert score(["blorftian"], measures=["zipf"])["zipf"][0] == 0
    with pytest.raises(OrthonetError, match="list of Turkish stops at Zipf 3"):
        select_words(language="tr", split="zipf=:3,4.5:")


def test_a_list_of_obscenities_counts_only_in_the_corpuss_script():
    hindi = load_corpus(["कमल", "आम", "इमली"], language="hi", vowels="आइ", minimum=1)
    assert obscenity_pattern(["hi"], hindi)[1] == ["hi"]
    thai = load_corpus(["มา", "นา", "ดี"], language="th", vowels="า", minimum=1)
    pattern, _ = obscenity_pattern(["th"], thai)
    assert pattern.search("มาเหี้ยนา") and not pattern.search("มานา")


def test_a_repeat_is_no_twin():
    table = screen_items(["plave", "Plave", "frant"])
    assert table["reasons"].tolist()[:2] == ["repeat", "repeat"] and set(table["twin"]) == {""}
