import hashlib
import json
from importlib.metadata import version
from pathlib import Path

import pytest
from glin_profanity.data.dictionary import dictionary

from orthonet.core.errors import OrthonetError
from orthonet.lexicon.corpora import load_corpus
from orthonet.lexicon.frequent import frequent_words
from orthonet.lexicon.real_words import real_words
from orthonet.stimuli.screens import screen as screening
from orthonet.stimuli.screens.settings import Screens


def screen_of(corpus, **options):
    return screening.Screen(corpus, Screens(**options))


def test_real_words_go_beyond_the_corpus():
    items = ["The", "read", "aardvarks", "obama", "blorft", "frindling"]
    assert list(real_words(items, load_corpus())) == [True] * 4 + [False] * 2


def test_stimuli_are_also_clear_of_obscure_and_derived_words_and_obscenities():
    screen = screen_of(load_corpus())
    strings = ["reast", "sweatly", "unsmell", "blashitter", "refagol", "blorft", "reast"]
    assert list(filter(screen, strings)) == ["blorft"]
    assert "5 candidates: 3 as real words (en), 2 for holding an obscenity" in screen.notes()[-1]
    assert screen_of(load_corpus(), allow_obscene=True)("blashitter")


def test_languages_and_lists_can_be_added(tmp_path):
    (tmp_path / "used.txt").write_text("Blorft\n")
    strings = ["chanterons", "blamerdo", "blorft", "plisk", "frindle", "glorpish"]
    screen = screen_of(load_corpus(), screen=["fr", ["plisk"], tmp_path / "used.txt"])
    assert list(filter(screen, strings)) == list(filter(screen_of(load_corpus()), strings[4:]))
    assert all(map(screen_of(load_corpus()), strings[:3]))
    with pytest.raises(OrthonetError, match="no dictionary for 'xx'"):
        screen_of(load_corpus(), screen=["xx"])


def test_french_keeps_an_ordinary_prefix_and_loses_slips_of_accent():
    screen = screen_of(frequent_words("fr", size=5000))
    assert list(filter(screen, ["con", "conflaver", "fénètre", "bramerde"])) == ["conflaver"]


def test_a_language_without_a_dictionary_is_flagged():
    corpus = load_corpus(["bax", "dax"], language="qaa", minimum=1)
    notes = " ".join(screen_of(corpus).notes())
    assert "No dictionary" in notes
    assert "no list of obscenities" in notes


def test_the_lists_of_obscenities_are_those_that_seeded_stimuli_were_made_with():
    """One term more or less changes what a seed gives, so a new pin needs a changelog entry."""
    names = sorted(dictionary.available_languages)
    lists = json.dumps({name: sorted(dictionary.get_words(name)) for name in names})
    expected = "8540f25353e203f0b780cbaf555a1af4357e71cbd71e894ed2aa32b0742f4598"
    assert hashlib.sha256(lists.encode()).hexdigest() == expected
    setup = (Path(__file__).parents[2] / "setup.cfg").read_text("utf-8")
    assert f"glin-profanity=={version('glin-profanity')}" in setup.split()
