import io
import sys

import pytest

from orthonet.core.errors import OrthonetError
from orthonet.tables import text
from orthonet.tables.text import read_text
from orthonet.tables.word_lists import read_strings

FRENCH = "école forêt garçon maison très cœur"
GERMAN = "straße mädchen haus über schön"
RUSSIAN = "книга дом ёлка вода слон"


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        (FRENCH, "cp1252"),
        (FRENCH, "mac-roman"),
        (GERMAN, "cp1252"),
        ("niño corazón mañana casa", "cp1252"),
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8-r"),
        ("ışık çocuk ağaç kitap güneş", "cp1254"),
        ("książka żółty miłość dom", "cp1250"),
        ("řeka člověk město dům", "cp1250"),
        ("θάλασσα σπίτι νερό", "cp1253"),
    ],
)
def test_a_short_list_in_an_old_encoding_is_read_and_the_guess_is_named(save, words, encoding):
    strings = read_strings(save("\r\n".join(words.split()), "words.txt", encoding))
    assert strings.items == words.split()
    assert encoding in strings.notes[0]
    assert next(word for word in words.split() if not word.isascii()) in strings.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_unicode_needs_no_note(save, encoding):
    words = f"{FRENCH} {GERMAN}".split()
    strings = read_strings(save("\n".join(words), "words.txt", encoding))
    assert (strings.items, strings.notes) == (words, ())


@pytest.mark.parametrize(("word", "encoding"), [("книга", "cp1251"), ("très", "cp1252")])
def test_a_first_accent_late_in_a_long_table_is_never_decoded_blindly(save, word, encoding):
    content = "p01,blick,3\n" * 30_000 + f"p01,{word},3\n"
    assert read_text(save(content)) == content
    path = save(content, encoding=encoding)
    with pytest.raises(OrthonetError, match="not UTF-8") as caught:
        read_text(path)
    right = next(choice for choice in caught.value.choices if choice.hint == word)
    assert read_text(path, **right.settings) == content


@pytest.mark.parametrize("first", ["OTTO", "BMICK", "MZAT"])
def test_a_list_may_start_like_a_font_an_image_or_a_program(save, first):
    assert read_strings(save(f"{first}\nBLICK\n")).items == [first, "BLICK"]


def test_the_option_wins(save):
    assert read_text(save("книга", encoding="cp866"), encoding="cp866") == "книга"


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (b"cat\ncaf\xe9s\n", "utf-8", "line 2.*`encoding`"),
        (b"cat", "klingon", "no encoding called 'klingon'"),
        (b"cat", "hex", "no encoding called 'hex'"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\0", None, "neither text nor a workbook"),
    ],
)
def test_what_cannot_be_decoded_is_refused(save, content, encoding, message):
    with pytest.raises(OrthonetError, match=message):
        read_text(save(content), encoding=encoding)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(OrthonetError, match="Check the path"):
        read_text(tmp_path / "absent.txt")
    with pytest.raises(OrthonetError, match="is a folder"):
        read_text(tmp_path)


def test_standard_input_is_read_and_has_the_same_limit(save, monkeypatch):
    monkeypatch.setattr(text, "MAX_BYTES", 10)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("été\n".encode())))
    assert read_text("-") == "été\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"x" * 11)))
    for source in ("-", save("x" * 11)):
        with pytest.raises(OrthonetError, match="larger than the limit"):
            read_text(source)
