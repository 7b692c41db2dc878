"""Tables made by hand, in Excel or in R."""

import zipfile

import pandas as pd
import pytest

from orthonet.core.errors import OrthonetError
from orthonet.exclusions.ratings import read_ratings
from orthonet.tables import formats

HEADER = ("participant", "item", "rating")


def long(study, pattern, top="participant,item,rating\n", bottom=""):
    rows = (pattern.format(*row, n=n) for n, row in enumerate(study.rows, 1))
    return top + "\n".join(rows) + "\n" + bottom


@pytest.mark.parametrize(
    ("pattern", "top", "bottom"),
    [
        ("{};{} ;{},0", "Pilot, May;;\n;;\nSubject ID;Word ;Rating\n", ";;\n"),
        ("{};{};{}", "sep=;\nparticipant;item;rating\n", ""),
        ('"{}" , "{}" , {}', '"participant" , "item" , "rating"\n', ""),
        ('"{n}","{}","{}",{}', '"","subj","nonword","resp"\n', ""),
        ('"{n}" "{}" "{}" {}', '"participant" "item" "rating"\n', ""),
        ("{n},{},{},{}", "id,rater,stimulus,judgment\n", ""),
        ("{},{},{}", "id,word,wordlikeness\n", ""),
        ("{0};{n};{1};{2}", "Proband;Trial;Reiz;Urteil\n", ""),
        ("{0},{1},{2},5{n}", "ID,Stimulus,Answer,RT\n", ""),
        ("{0}\t{1}\t{2}\t5{n}", "Subject\tWord\tSlide1.RESP\tSlide1.RT\n", ""),
        ("{} {} {} main", "participant item rating block\n", ""),
        ("{},'{}',{}", "participant,item,rating\n", ""),
        ("{},audio/{}.wav,{}", "participant,stimulus,rating\n", ""),
        ("{0},{n},{1},nonword,{2},5{n}", "subject,item,word,lexicality,rating,rt\n", ""),
        ("{0},{1},{2},{2}", "subject,item,rating,response\n", ""),
        ("{},<b>{}</b>,{} - label", "participant,item,rating\n", ""),
        ("{},{},{}", "Study,pilot\nSubject,all\n\nparticipant,item,rating\n", ""),
        ("{},{},{}", "participant,item,rating\n", "participant,item,rating\n"),
        ("{},{},{}", "participant,item,rating\n", ",Total,73\nExported on 1 May 2024\n"),
    ],
)
def test_long_tables(study, save, pattern, top, bottom):
    study.check(read_ratings(save(long(study, pattern, top, bottom))))


@pytest.mark.parametrize("top", ["who,what,howmuch\n", ""])
def test_a_table_with_no_known_headings_gets_one_question(study, save, offered, top):
    path = save(long(study, "{},{},{}", top))
    study.check(read_ratings(path, **offered(path)[0]))


def test_only_the_first_full_row_can_be_the_headings(study, save):
    rows = [*study.rows[:9], ("judge", "word", "score"), *study.rows[9:]]
    found = read_ratings(save([HEADER, *rows]), where="rating!=score")
    study.check(found)


def test_a_study_run_from_a_trial_list_is_not_rated_by_the_lists_own_columns(study, save):
    header = ("subject", "item", "lexicality", "correct_key", "pair_number", "list_number", "rt")
    rows = [
        (who, item, ("word", "pseudoword")[n % 2], "jf"[n % 2], n % 6 // 2, n // 12, 200 * rating)
        for n, (who, item, rating) in enumerate(study.rows)
    ]
    study.check(read_ratings(save([header, *rows])), lambda rating: 200 * rating)


def test_a_dataframe_long_or_wide(study):
    frame = pd.DataFrame(study.rows, columns=HEADER)
    wide = frame.pivot(index="participant", columns="item", values="rating")
    for shape in (frame, frame.astype("category"), frame[::-1], wide, wide.T):
        study.check(read_ratings(shape))


def test_wide_with_a_row_for_each_rater_and_columns_about_them(study, save):
    rows = [(it, 30, "f", "A", *row, "fine", sum(row) / 6) for it, row in study.by_rater.items()]
    header = ("Subject", "age", "hand", "list", *study.items, "remarks", "Mean")
    means = ("Mean", "", "", "", *(sum(it) / 4 for it in study.by_item.values()))
    notes = study.check(read_ratings(save([header, *rows, means])))
    assert "age, hand, list, remarks, Mean" in notes
    assert "1 row of totals" in notes


@pytest.mark.parametrize("word", ["list", "age", "mean", "group"])
def test_a_word_that_could_describe_the_raters_is_asked_about(study, save, offered, word):
    rows = [(rater, *row, row[0]) for rater, row in study.by_rater.items()]
    path = save([("subject", *study.items, word), *rows])
    without, with_it = offered(path)
    study.check(read_ratings(path, **without))
    assert word in set(read_ratings(path, **with_it).trials["item"])


@pytest.mark.parametrize("heading", ["{}", "rating_{}", "rating.{}", "How wordlike is it? [{}]"])
@pytest.mark.parametrize("corner", ["", "ID", "participant"])
def test_items_are_cut_from_wide_headings(study, save, heading, corner):
    header = (corner, *map(heading.format, study.items))
    study.check(read_ratings(save([header, *((it, *row) for it, row in study.by_rater.items())])))


def test_wide_with_no_rater_ids(study, save):
    names = {rater: f"data {line}" for line, rater in enumerate(study.raters, 2)}
    study.check(read_ratings(save([study.items, *study.grid])), rater=names.get)


@pytest.mark.parametrize("second", ["blick", "florp"])
@pytest.mark.parametrize("place", ["folders", "sheets"])
def test_unnamed_rows_of_two_tables_are_different_raters(study, save, second, place):
    tables = {
        "A": [study.items, *study.grid[:2]],
        "B": [(second, *study.items[1:]), *study.grid[2:]],
    }
    if place == "sheets":
        ratings = read_ratings(save(tables, "data.xlsx"), sheet="*")
    else:
        ratings = read_ratings([save(rows, f"{name}/data.csv") for name, rows in tables.items()])
    assert ratings.trials["participant"].value_counts().tolist() == [6] * 4


@pytest.mark.parametrize(
    "raters", [("S1", "S2", "S3", "S4"), ("1", "2", "3", "4"), ("7", "3", "9", "1"), tuple("ABCD")]
)
def test_wide_with_a_row_for_each_item(study, save, offered, raters):
    rows = [(it, len(it), *row, sum(row) / 4) for it, row in study.by_item.items()]
    path = save([("word", "length", *raters, "mean"), *rows])
    # Columns with names could as well be norms.
    ratings = read_ratings(path, **(offered(path)[-1] if "A" in raters else {}))
    assert "length, mean" in study.check(ratings, rater=dict(zip(study.raters, raters)).get)  # noqa: B905


def test_columns_about_the_items_are_not_taken_for_numbered_raters(study, save, offered):
    rows = [(n, it, 1 + n % 2, *row) for n, (it, row) in enumerate(study.by_item.items())]
    path = save([("no", "item", "morphemes", *study.raters), *rows])
    without, with_it = (read_ratings(path, **option) for option in offered(path))
    study.check(without)
    assert set(with_it.trials["participant"]) == {"morphemes", *study.raters}


def test_a_long_table_with_unfamiliar_headings_is_not_taken_for_a_wide_one(study, save, offered):
    rows = [(who, n % 6, it, rating, n % 4) for n, (who, it, rating) in enumerate(study.rows)]
    path = save([("Proband", "Durchgang", "Reiz", "Urteil", "Sicherheit"), *rows])
    assert {"rating": "Urteil"} in offered(path)
    study.check(read_ratings(path, rating="Urteil"))


def test_names_against_strings_could_be_either_way_round(study, save, offered):
    rows = [(item, *row) for item, row in study.by_item.items()]
    path = save([("", "Ann", "Ben", "Cem", "Dee"), *rows])
    in_rows, in_columns = (read_ratings(path, **option).trials for option in offered(path))
    assert set(in_rows["item"]) == set(in_columns["participant"]) == set(study.items)


def test_a_wide_column_off_the_scale_is_not_taken_for_an_item(study, save, offered):
    rows = [(rater, 25, *row) for rater, row in study.by_rater.items()]
    path = save([("subject", "years", *study.items), *rows])
    study.check(read_ratings(path, **offered(path)[0]))


def test_item_means_and_the_users_own_column(save):
    path = save("word;mean;sd;n;mine\nnull;3,667;1,2;6;0,5\ntrue;4,5;0,5;6;\nblick;2;1;6;7\n")
    ratings = read_ratings(path, keep=["mine"])
    assert ratings.item_means
    assert ratings.trials["rating"].tolist() == [3.667, 4.5, 2]
    assert ratings.trials["mine"].fillna(-1).tolist() == [0.5, -1, 7]


def test_a_row_that_averages_the_items_is_no_item(save):
    for last, items in (("mean,2.333", 3), ("mean,4", 4), ("Mean,2.3", 3)):
        path = save(f"word,rating\ncat,1\ndog,2\nhen,4\n{last}\n")
        assert len(read_ratings(path).trials) == items


def test_item_norms_are_not_taken_for_raters(save, offered):
    path = save("word,aoa,size,colour\ncat,2.5,1.1,3.2\ndog,2.1,3.4,1.5\nhen,3.3,2.2,2.4\n")
    assert [it["rating"] for it in offered(path)][:3] == ["aoa", "size", "colour"]


def test_two_candidate_ratings_stop_and_either_option_works(study, save, offered):
    rows = [(*row, 6 - row[2]) for row in study.rows]
    path = save([(*HEADER, "response"), *rows])
    first, second = offered(path)
    study.check(read_ratings(path, **first))
    study.check(read_ratings(path, **second), lambda rating: 6 - rating)


def test_repeated_items_with_no_known_rater_column_stop(study, save, offered):
    path = save([("k", "item", "rating"), *((it[0][-1], *it[1:]) for it in study.rows)])
    study.check(read_ratings(path, **offered(path)[0]), rater=lambda name: name[-1])


def test_an_empty_cell_and_an_absent_row_are_the_same(study, save):
    absent = read_ratings(save([HEADER, *study.rows[1:]]))
    for mark in ("", "NA"):
        blank = read_ratings(save([HEADER, ("007", "blick", mark), *study.rows[1:]]))
        pd.testing.assert_frame_equal(blank.trials.reset_index(drop=True), absent.trials)
        assert "Left out 1 trial with no response (data.csv, line 2)." in blank.notes


def test_a_rater_or_item_with_no_rating_is_named(study, save):
    notes = study.check(read_ratings(save([HEADER, *study.rows, ("p9", "florp", "")])))
    assert "1 rater: p9" in notes
    assert "1 item: florp" in notes
    rows = [(it, *row, "") for it, row in [*study.by_rater.items(), ("p9", [""] * 6)]]
    notes = study.check(read_ratings(save([("subject", *study.items, "florp"), *rows])))
    assert "1 rater: p9" in notes
    assert "no rating: florp" in notes


def test_an_unreadable_rating_names_file_line_column_and_value(study, save):
    rows = [(*HEADER, "note"), ("p1", "cat", 3, "two\nlines"), (), ("p1", "dog", "4x"), *study.rows]
    with pytest.raises(OrthonetError, match=r"data\.csv, line 5, column rating: cannot read '4x'"):
        read_ratings(save(rows))
    rows = [("Title",), ("word", "p1", "p2"), ("cat", 1, 2), ("dog", 2, "x"), ("hen", 3, 3)]
    with pytest.raises(OrthonetError, match=r"b\.xlsx, row 4, column p2: cannot read 'x'"):
        read_ratings(save({"Data": rows}, "b.xlsx"))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("p1,cat,2,5", "line 2, has more cells"),
        ('p1,"cat,2', "line 2, has a quotation mark"),
        (",cat,2", "line 2, has a rating but no rater"),
        ("p1,cat,-99", "line 2, column rating: -99 looks like a code"),
    ],
)
def test_rows_that_would_give_a_wrong_number_are_refused(study, save, row, message):
    with pytest.raises(OrthonetError, match=message):
        read_ratings(save(long(study, "{},{},{}", f"participant,item,rating\n{row}\n")))


def test_an_empty_rating_column_is_not_replaced_by_another(study, save):
    with pytest.raises(OrthonetError, match="Found no ratings"):
        read_ratings(save(long(study, "{},{},,5{n}", "participant,item,rating,rt\n")))


def test_a_folder_with_a_file_for_each_rater(study, save):
    for rater, row in study.by_rater.items():
        save([("word", "rating"), *zip(study.items, row, strict=True)], f"data/{rater}.csv")
    save("Pilot study, run in May, by us\nSee the notes, please\n", "data/README.txt")
    save([("word", "length"), *((it, len(it)) for it in study.items)], "data/stimuli.csv")
    save(b"\0\5\26\7", "data/._p2.csv")
    save("", "data/p5.csv")
    for source in ("data", ["data/007.csv", "data"]):
        notes = study.check(read_ratings(source))
        assert all(name in notes for name in ("README.txt", "stimuli.csv", "p5.csv is empty"))
    study.check(read_ratings("data/*.csv"))


def test_a_subfolder_for_each_rater(study, save):
    for rater, row in study.by_rater.items():
        save([("word", "rating"), *zip(study.items, row, strict=True)], f"data/{rater}/log.csv")
    assert read_ratings("data").trials["participant"].nunique() == 4


def test_files_with_other_headings_join_but_means_and_trials_do_not(study, save):
    first = save([HEADER, *study.rows[:12]], "a.csv")
    second = save([("Subject", "Word", "Response"), *study.rows[12:]], "b.csv")
    study.check(read_ratings([first, second]))
    with pytest.raises(OrthonetError, match="different measures"):
        read_ratings([first, save("word,mean\ncat,1.5\ndog,2\n", "means.csv")])


def test_sheets(study, save, offered):
    notes = [("Notes",), ("Run in May", "by us")]
    rows = [(rater, item == "true" or item, rating) for rater, item, rating in study.rows]
    study.check(read_ratings(save({"Notes": notes, "Data": [(), HEADER, *rows]}, "a.xlsx")))
    path = save({"A": [HEADER, *rows[:6]], "B c": [HEADER, *rows[6:]]}, "b.xlsx")
    assert [len(read_ratings(path, **it).trials) for it in offered(path)] == [6, 18, 24]
    with pytest.raises(OrthonetError, match="no sheet 'C'. Its sheets are A, B c"):  # noqa: RUF043
        read_ratings(path, sheet="C")


def test_limits(study, save, monkeypatch):
    with zipfile.ZipFile(save({"Data": [HEADER]}, "a.xlsx")) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    with zipfile.ZipFile("far.xlsx", "w") as book:
        for name, xml in parts.items():
            book.writestr(name, xml.replace(b'r="C1"', b'r="XFD1048576"'))
    with pytest.raises(OrthonetError, match="1,048,576 rows and 16,384 columns"):
        read_ratings("far.xlsx")
    with pytest.raises(OrthonetError, match="limit of 20,000,000 rows"):
        read_ratings(save(b"\n" * 20_000_002))
    monkeypatch.setattr(formats, "MAX_UNPACKED", 1000)
    with pytest.raises(OrthonetError, match="unpacks to more"):
        read_ratings("a.xlsx")


def test_a_damaged_workbook_or_an_archive_is_refused(save):
    with zipfile.ZipFile("export.zip", "w") as archive:
        archive.writestr("a.csv", "item,rating\n")
    for path in (
        "export.zip",
        save(b"PK\3\4 cut short", "a.xlsx"),
        save(b"\xd0\xcf\x11\xe0", "b.xls"),
    ):
        with pytest.raises(OrthonetError, match="Cannot open"):
            read_ratings(path)
