"""Any common word, in any row, goes through each command and on into the next."""

import csv
import io
import random

import pytest

from orthonet.lexicon import dictionaries
from orthonet.measures.registry import MEASURES
from orthonet.tables import own_tables
from orthonet.tables.word_lists import read_columns, read_pairs, read_strings, read_table

# Words that also name columns, statistics or missing values.
TRAPS = """
    score judge subject mean length rating word item total null true false prime target string
    stimulus response participant frequency count average sum median none first second left right
    source type position cell set language correct output text form token entry match list trial
    time condition input sound letters spelling unknown missing number index name id words items
""".split()  # noqa: SIM905
COMMON = sorted(word for word in dictionaries.shipped("common_english") if word.isalpha())
WORDS = TRAPS + random.Random(0).sample(COMMON, 15)
OTHERS = ["garden", "window", "planet", "cup"]
ROWS = (0, 2, 4)

# Each table's headings, and its row for a word.
TABLES = {
    "word,length": lambda word: [word, len(word)],
    "item,lexicality": lambda word: [word, "word"],
    "word,type": lambda word: [word, "word"],
    "id,word,pos": lambda word: [f"w{len(word)}", word, "noun"],
    "word": lambda word: [word],
    "item,length": lambda word: [word, len(word)],
    "item,passed,reasons,real_word": lambda word: [word, False, "word", word],
    "word,cell,set,language": lambda word: [word, "all", 1, "en"],
    "nonword,source,length,language": lambda word: [word, word, len(word), "en"],
    "target,type,prime,position,lexicality": lambda word: [word, "identity", word, "", "word"],
    "": lambda word: [word, len(word)],
}


def placed(word, row):
    others = [other if other != word else "silver" for other in OTHERS]
    return [*others[:row], word, *others[row:]]


@pytest.mark.parametrize("headings", TABLES)
def test_a_table_keeps_every_word_in_every_row(save, headings):
    top = [headings.split(",")] if headings else []
    for word in WORDS:
        for row in ROWS:
            words = placed(word, row)
            path = save(top + [TABLES[headings](each) for each in words])
            assert read_strings(path).items == words


def test_a_plain_list_keeps_every_word_in_every_row(save):
    for word in WORDS:
        for row in ROWS:
            words = placed(word, row)
            assert read_strings(save("\n".join(words), "list.txt")).items == words


def test_a_csv_file_with_no_heading_names_a_first_word_that_it_takes_for_one(save):
    for word in WORDS:
        words = placed(word, 0)
        path = save("\n".join(words))
        found = read_strings(path)
        if found.items != words:
            assert f'{word!r} was taken for a heading. item="1" keeps it' in found.notes[0]
            assert read_strings(path, item="1").items == words


@pytest.mark.parametrize("top", [[], [["prime", "target"]], [["word", "pseudoword"]]])
def test_pairs_keep_every_word_in_every_row(save, top):
    for word in WORDS:
        for row in ROWS:
            words = placed(word, row)
            partners = [f"{each[::-1]}le" for each in words]
            path = save(top + list(zip(words, partners, strict=True)))
            assert read_pairs(path).first == words
            if top:
                assert list(read_columns(path, top[0]).strings.values()) == [words, partners]
                assert read_table(path).others[top[0][0]].tolist() == words


def test_every_measure_can_start_one_of_our_tables():
    assert set(own_tables.MEASURES) == set(MEASURES)


# Each command, and the column of its output that has the words. {} is the input.
COMMANDS = {
    "score {} --measure length --model MODEL": "item",
    "encode {} --model MODEL": "item",
    "similarity {} --nearest 1 --model MODEL": "item",
    "screen {}": "item",
    "select --pool {} --split half --per-cell 8": "word",
    "match {} --per-word 1": "word",
    "nonwords --from {} --flank 1": "source",
    "primes {} --type identity": "target",
    "trials {} --lists 1": "item",
}
SAMPLE = ["score", "judge", "subject", "mean", "length", "rating", "word", "item", "total", "null"]
SAMPLE += ["true", "prime", "target", "type", "source", "string"]


def column(result, name):
    assert result.exit_code == 0, result.stderr
    return [row[name] for row in csv.DictReader(io.StringIO(result.stdout))]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_keeps_the_words_and_so_does_the_next(run, save, tiny_model, command):
    def call(command, path):
        values = {"{}": path, "MODEL": tiny_model}
        return run(*(values.get(part, part) for part in command.split()))

    generator = random.Random(command)
    for following in ("score {} --measure length --model MODEL", "trials {} --lists 1"):
        words = generator.sample(SAMPLE, len(SAMPLE))
        rows = [(word, "word", "ab"[row % 2]) for row, word in enumerate(words)]
        save([("item", "lexicality", "half"), *rows], "words.csv")
        result = call(command, "words.csv")
        assert sorted(column(result, COMMANDS[command])) == sorted(words)
        # From a table of pseudowords, the next command takes those.
        made = {"match": "pseudoword", "nonwords": "nonword"}.get(command.split()[0])
        expected = column(result, made) if made else words
        if made == "pseudoword" and following.startswith("trials"):
            expected += words
        next_result = call(following, save(result.stdout, "result.csv"))
        assert sorted(column(next_result, "item")) == sorted(expected)


def test_primes_are_read_back_as_pairs_and_as_a_design(run, save):
    save("\n".join(SAMPLE), "words.txt")
    primes = run("primes", "words.txt", "--type", "identity", "--type", "unrelated")
    save(primes.stdout, "primes.csv")
    pairs = run("similarity", "primes.csv", "--code", "slot")
    assert column(pairs, "first") == column(primes, "prime")
    assert sorted(column(pairs, "second")) == sorted(SAMPLE * 2)
    trials = run("trials", "primes.csv", "--rotate", "type", "--by", "target")
    assert sorted(column(trials, "item")) == sorted(SAMPLE * 2)
    assert "language_input" not in trials.stdout
