import io

import pandas as pd
import pytest

from orthonet.core.errors import OrthonetError
from orthonet.tables.word_lists import read_columns, read_pairs, read_strings

WORDS = ["blick", "null", "NA", "true", "blick"]


def lines(pattern, heading=""):
    return heading + "".join(pattern.format(it, n=n) + "\n" for n, it in enumerate(WORDS, 1))


@pytest.mark.parametrize(
    "content",
    [
        lines("{}"),
        lines(" {}\u00a0\r"),
        lines("{}\n"),
        lines("{}").replace("\n", "\r"),
        lines("{},"),
        lines("{}", "nonword\n"),
        lines("{}", "Word\n"),
        lines("{}", "My pilot list\n\nitem\n"),
        lines("{}", "Pilot list\n\n"),
        lines("{}", "```text\n") + "```\n",
        lines("{},{n}", "```csv\nword,n\n") + "```\n",
        ", ".join(WORDS),
        lines("{}\t{n}"),
        lines("{} {n}"),
        lines("   {n}0 {}"),
        lines("{};{n},5"),
        lines("{},{n}", "word,frequency\n"),
        lines("{n},{}", "rank,Reiz\n"),
        lines("{n},{},noun", "item,word,pos\n"),
        lines('"{n}","{}"', '"","x"\n'),
        lines('"{n}" "{}" 3', '"word" "n"\n'),
        lines("{}|{n}", "sep=|\nword|n\n"),
        lines("{},black,5", "nonword,source,length\n"),
        lines("black,{},5,5", "word,pseudoword,n_word,n\n"),
        lines("black\t{}\tN", "Word\tMatch\tLexicality\n"),
        lines("{0}\t{0}R\tNOM\t{n}", "ortho\tphon\tcgram\tfreq\n"),
        lines("{0},1,{0}x,0.5", "item,correct,output,P\n"),
        lines("1,{n},{},pseudoword,j", "list,trial,item,lexicality,correct_key\n"),
        "blick,word\nnull,word\nNA,nonword\ntrue,word\nblick,nonword\n",
        lines("{},{n}", "word,n\n") + "Total,15\n",
    ],
)
def test_lists_and_tables_give_the_same_strings(save, content):
    assert read_strings(save(content, "list.txt")).items == WORDS


def test_the_pseudowords_of_a_matched_list_are_its_items_and_the_note_says_so(save):
    path = save("word,pseudoword\ncat,cag\ndog,dob\n")
    strings = read_strings(path)
    assert strings.items == ["cag", "dob"]
    assert "column pseudoword" in strings.notes[0]
    assert read_strings(path, item="WORD").items == read_strings(path, item="1").items
    assert read_strings(path, item="word").items == ["cat", "dog"]


@pytest.mark.parametrize("first", ["word", "item", "string"])
def test_a_first_word_that_could_be_a_heading_never_goes_in_silence(save, first):
    plain, table = (save(f"{first}\ncat\n", name) for name in ("list.txt", "list.csv"))
    assert read_strings(plain).items == read_strings(table, item="1").items == [first, "cat"]
    assert read_strings(table).items == read_strings(plain, item=first).items == ["cat"]
    assert f'item="{first}"' in read_strings(plain).notes[0]
    assert 'item="1"' in read_strings(table).notes[0]


@pytest.mark.parametrize("words", [["word", "item", "mean"], ["the", "word", "cat", "total"]])
def test_a_frequency_list_keeps_words_that_look_like_headings_or_totals(save, words):
    rows = [(word, 1000 - 7 * rank**2) for rank, word in enumerate(words)]
    assert read_strings(save(rows)).items == words
    assert read_strings(save([("word", "freq"), *rows])).items == words


def test_phonemes_stay_one_string(save):
    strings = ["B L IH1 K", "S T EY1 M", "D R AA1 P"]
    assert read_strings(save("\n".join(strings))).items == strings
    assert read_strings(save([("id", "arpa"), *enumerate(strings)])).items == strings


def test_punctuation_in_a_plain_list_splits_nothing(save):
    strings = ["cat", "well,no", '"', "o'clock", "dog", "ice cream", ";"]
    assert read_strings(save("\n".join(strings), "list.txt")).items == strings


def test_accents_are_composed_and_invisible_marks_removed(save):
    assert read_strings(save("cafe\u0301\n\u200bblick\n")).items == ["café", "blick"]


def test_two_columns_of_strings_stop_with_the_options(save, offered):
    path = save("prime,target\njugde,judge\ncaniso,casino\n")
    columns = [read_strings(path, **option).items for option in offered(path, read_strings)]
    assert columns == [["jugde", "caniso"], ["judge", "casino"], [*columns[0], *columns[1]]]


def test_a_row_with_no_string_is_reported(save):
    strings = read_strings(save("word,n\ncat,1\n,2\ndog,3\n"))
    assert strings.items == ["cat", "dog"]
    assert "Left out 1 row with no string (data.csv, line 3)." in strings.notes


def test_named_columns_stay_row_for_row_and_a_plain_list_has_no_name(save):
    wanted = ["word", "pseudoword", "nonword"]
    found = read_columns(save("Word,n,Pseudoword\ncat,1,cag\ndog,2,\n"), wanted).strings
    assert found == {"word": ["cat", "dog"], "pseudoword": ["cag", ""]}
    assert read_columns(save("cat\ndog\n"), wanted).strings == {"": ["cat", "dog"]}


def test_sheets(save, offered):
    path = save({"A": [["word"], ["cat"], [True]], "Empty": [], "B": [["dog"]]}, "book.xlsx")
    found = [read_strings(path, **option).items for option in offered(path, read_strings)]
    assert found == [["cat", "true"], ["dog"], ["cat", "true", "dog"]]


@pytest.mark.parametrize(
    ("content", "item", "message"),
    [
        ("", None, "is empty"),
        (" \n\n", None, "is empty"),
        ("word,n\n", None, "no rows"),
        ("a,b\n1,2\n", None, "no column of letter strings"),
        ("cell,n\nhigh,1\nhigh,2\nlow,3\nlow,4\n", None, "no column of letter strings"),
        ("word,n\ncat,1\n", "nonword", "no column 'nonword'.*word, n"),
        ("cat\ndog\n", "word", "no column 'word'"),
        ('"cat\ndog"\nhen\n', None, "line 1.*several lines"),
    ],
)
def test_bad_lists_are_refused(save, content, item, message):
    with pytest.raises(OrthonetError, match=message):
        read_strings(save(content), item=item)


@pytest.mark.parametrize(
    "content",
    [
        "word,wrod\nnull,true\n",
        "word wrod\nnull true\n",
        "word\twrod\t0.5\nnull\ttrue\t0.1\n",
        "prime,target\nword,wrod\nnull,true\n",
        "target,type,prime\nwrod,TL,word\ntrue,other,null\n",
        "input,target\nword,wrod\nnull,true\n",
        "a,b\nword,wrod\nnull,true\n",
        "Reiz 1;Reiz 2\nword;wrod\nnull;true\n",
        "this,that,rt\nword,wrod,500\nnull,true,600\n",
        '"","V1","V2"\n"1","word","wrod"\n"2","null","true"\n',
    ],
)
def test_pairs_with_and_without_headings(save, content):
    pairs = read_pairs(save(content))
    assert (pairs.first, pairs.second) == (["word", "null"], ["wrod", "true"])


@pytest.mark.parametrize("heading", ["", "spelling,sound\n", "word,phonemes\n"])
@pytest.mark.parametrize("separator", [",", "\t"])
def test_a_pair_may_hold_phonemes(save, heading, separator):
    pairs = read_pairs(save(f"{heading}have,HH AE1 V\na,AH0\n".replace(",", separator)))
    assert (pairs.first, pairs.second) == (["have", "a"], ["HH AE1 V", "AH0"])


@pytest.mark.parametrize(
    ("content", "message"),
    [("cat\ndog\n", "pairs need two"), ("cat,cot\ndog,\nhen,pen\n", "line 2, has half a pair")],
)
def test_bad_pairs_are_refused(save, content, message):
    with pytest.raises(OrthonetError, match=message):
        read_pairs(save(content))


NONWORDS = ["blick", "stame", "crendle", "florent"]


@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("", "{},5,1{n},30{n}"),
        ("Stimulus,Length\nnonword,letters\n", "{},{n}"),
        ("item,frequency\n,(per million)\n", "{},{n}"),
        ("item,1,2,3\n", "{},1,2,{n}"),
        ("item,frequency\n", "{},NA"),
    ],
)
def test_no_row_of_headings_one_or_two(save, top, row):
    text = top + "\n".join(row.format(word, n=n) for n, word in enumerate(NONWORDS))
    assert read_strings(save(text)).items == NONWORDS


@pytest.mark.parametrize(
    ("top", "unclear", "row"),
    [
        ("Reiz,Länge,Häufigkeit\n", "Buchstabenfolge,Buchstaben,pro Million", "{},{n},2"),
        ("word,aoa\n", "table,tbd", "{},{n}.5"),
        ("Stimulus\n", "nonword", "{}"),
        ("", "word,related", "{},related"),
        ("", "reiz,bedingung", "{},hoch"),
    ],
)
def test_a_row_that_may_be_headings_or_data_is_a_question(save, offered, top, unclear, row):
    rows = [row.format(word, n=n) for n, word in enumerate(NONWORDS)]
    path = save(top + "\n".join([unclear, *rows]))
    as_headings, as_data = (read_strings(path, **each) for each in offered(path, read_strings))
    assert as_headings.items == NONWORDS
    assert as_data.items == [unclear.split(",")[0], *NONWORDS]


@pytest.mark.parametrize("top", ["list A,list B\n", "A1,A2\n", ""])
def test_lists_side_by_side_can_be_read_together(save, offered, top):
    path = save(top + "blick,florent\nstame,vunxit\ncrendle,\n")
    first, _, both = (read_strings(path, **it) for it in offered(path, read_strings))
    assert first.items == NONWORDS[:3]
    assert both.items == [*NONWORDS, "vunxit"]
    assert both.others["list"].value_counts().tolist() == [3, 2]


@pytest.mark.parametrize(
    "command",
    ["score a.txt --measure n --lexicon", "nonwords --count 2 --screen", "trials a.txt --words"],
)
def test_a_lists_column_is_named_after_its_file(run, save, corpus, command):
    save("blick\nzgrelp\nflorp\nvunxit\nstame\ntlorf\nprane\n", "a.txt")
    words = corpus.words[100:125]
    save([("1_ortho", "2_phon"), *((it, it[::-1] + "h") for it in words)], "table.csv")
    save("\n".join(words), "list.txt")
    refused = run(*command.split(), "table.csv")
    remedy = refused.stderr.splitlines()[1].split()[:2]
    assert remedy == [command.split()[-1], "table.csv::1_ortho"]
    pasted = run(*command.split(), "table.csv", *remedy)
    assert pasted.exit_code == 0, pasted.stderr
    expected = pd.read_csv(io.StringIO(run(*command.split(), "list.txt").stdout))
    assert pd.read_csv(io.StringIO(pasted.stdout))[expected.columns].equals(expected)


@pytest.mark.parametrize(
    "heading", ["target_word,prime_word,x", "Target word,TL prime,x", "target,related,unrelated"]
)
def test_the_prime_comes_first_whatever_its_heading(save, heading):
    pairs = read_pairs(save(f"{heading}\nJUDGE,jud,pok\nCASINO,cas,lum\n"))
    assert (pairs.first, pairs.second) == (["jud", "cas"], ["JUDGE", "CASINO"])


def test_a_target_may_be_a_stimulus_or_have_a_pronunciation(save):
    assert read_pairs(save("traget,target\njugde,judge\n")).first == ["traget", "jugde"]
    assert read_pairs(save("target,ipa\nhave,hæv\n")).first == ["have"]
