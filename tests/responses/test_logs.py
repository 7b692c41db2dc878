"""Simulated files of the programs that do not write a plain table, and tables of item numbers."""

import csv
import json
import shutil
import subprocess

import pytest

from orthonet.core.errors import OrthonetError
from orthonet.exclusions.ratings import read_ratings


def time_of(rating):
    return 500 + 41 * rating


def resaved(lines, separator, how):
    """Lines as a spreadsheet or an editor would write them again."""
    rows = [line.split(separator) for line in lines]
    padded = [row + [""] * (max(map(len, rows)) - len(row)) for row in rows]
    return {
        "as written": ("\r\n".join(lines), {"encoding": "utf-16"}),
        "old line ends": ("\r".join(lines), {"encoding": "utf-8-sig"}),
        "lower case": ("\n".join(lines).lower(), {}),
        "semicolons": (padded, {"delimiter": ";"}),
        "commas": (padded, {}),
        "quoted tabs": (rows, {"delimiter": "\t", "quoting": csv.QUOTE_ALL}),
        "workbook": ({"Sheet": rows}, {}),
    }[how]


RESAVED = pytest.mark.parametrize(
    "how",
    [
        "as written",
        "old line ends",
        "lower case",
        "semicolons",
        "commas",
        "quoted tabs",
        "workbook",
    ],
)
SEVEN = ["Results reception time", "MD5 hash of participant's IP address", "Controller name",
         "Order number of item", "Inner element number", "Label", "Latin Square Group"]  # fmt: skip
PENN = [*SEVEN, "PennElementType", "PennElementName", "Parameter", "Value", "EventTime"]


def comments(names, first=1):
    return [f"# {n}. {name}." for n, name in enumerate(names, first)]


def submission(study):
    """Everyone sat at one computer, so that the hash alone tells nobody apart."""
    return lambda rater: f"{1700000000 + study.raters.index(rater)} abc"


def pcibex(study, events, logged=("word",), values=lambda rater, item: [item]):
    lines = []
    for rater, ratings in study.by_rater.items():
        who = submission(study)(rater).replace(" ", ",") + ",PennController"
        lines += [
            "#",
            "# Results on Mon, 02 Mar 2026",
            "# Columns below this comment are as follows:",
        ]
        lines += comments([*PENN, "Comments"])
        lines.append(f"{who},0,0,intro,NULL,TextInput,age,Final,31,900,NULL")
        lines += comments([*logged, "Comments"], 13)
        for n, (item, rating) in enumerate(zip(study.items, ratings, strict=True), 1):
            start = ("PennController", n, "_Trial_", "Start", 0)
            for *event, time in (start, *events(rating)):
                cells = [who, n, 0, "test", "NULL", *event, 10000 * n + time, *values(rater, item)]
                lines.append(",".join(map(str, [*cells, "NULL"])))
    return lines


def scale(rating):
    yield "Text", "shown", "Print", "NA", 200
    yield "Scale", "like", "Choice", 1, 300
    yield "Scale", "like", "Choice", rating, time_of(rating)
    yield "Button", "next", "Click", "Click", 3000


@RESAVED
def test_pcibex(study, save, how):
    content, options = resaved(pcibex(study, scale), ",", how)
    path, rater = save(content, **options), submission(study)
    notes = study.check(read_ratings(path), rater=rater)
    assert "24 rows with a choice that was then changed" in notes
    study.check(read_ratings(path, rating="rt"), time_of, rater)
    study.check(read_ratings(path, rating="time since print"), lambda it: time_of(it) - 200, rater)


def test_pcibex_with_the_labs_ids_and_escaped_commas(study, save):
    lines = pcibex(study, scale, ("note", "word", "ID"), lambda *it: ["a%2Cb", it[1], it[0]])
    study.check(read_ratings(save("\n".join(lines)), where="note=a,b"))


@pytest.mark.parametrize("name", ["ID", "subject"])
def test_pcibex_does_not_take_a_trials_value_for_the_rater(study, save, name):
    lines = pcibex(study, scale, ("word", name), lambda rater, item: [item, len(item)])
    study.check(read_ratings(save("\n".join(lines))), rater=submission(study))


def test_pcibex_with_two_scales_asks(study, save, offered):
    def events(rating):
        yield "Scale", "like", "Choice", rating, 700
        yield "Scale", "sure", "Choice", 6 - rating, 900

    path = save("\n".join(pcibex(study, events)))
    like, sure = offered(path)[:2]
    study.check(read_ratings(path, **like), rater=submission(study))
    study.check(read_ratings(path, **sure), lambda it: 6 - it, submission(study))


def test_pcibex_gives_no_time_to_a_key_that_was_never_pressed(study, save):
    def events(rating):
        yield "Key", "k", *(("Key", "NA") if rating == 1 else ("PressedKey", rating)), 700 + rating

    text = "\n".join(pcibex(study, events))
    for n in range(1, 7):
        text = text.replace(f"NA,{n}0701", "NA,Never")
    assert len(read_ratings(save(text), rating="rt").trials) == 19


def test_pcibex_warns_of_a_comma_that_shifts_the_columns(study, save):
    lines = pcibex(study, scale, ("word", "note"), lambda rater, item: [item, "a,b"])
    assert "more cells than" in "".join(read_ratings(save("\n".join(lines))).notes)


SENTENCE = ["Sentence (or sentence MD5)"]
ANSWER = ["Question (NULL if none)", "Answer", "Whether or not answer was correct (NULL if N/A)",
          "Time taken to answer"]  # fmt: skip


@pytest.mark.parametrize("style", ["groups", "each line", "wrapped"])
def test_ibex_acceptability_judgments(study, save, style):
    lines = []
    for rater, ratings in study.by_rater.items():
        who = submission(study)(rater).replace(" ", ",")
        lines += ["# Columns below this comment are as follows:"]
        lines += comments([*SEVEN, "Field name", "Field value"])
        lines += [f"{who},Form,0,0,intro,NULL,age,31"]
        if style == "groups":
            lines += ["# The lines below this comment are in groups of 2."]
            for n, names in enumerate((SENTENCE, ANSWER), 1):
                lines += [f"# Line {n}:"]
                lines += [f"#     Col. {at}: {it}." for at, it in enumerate(SEVEN + names, 1)]
        for n, (item, rating) in enumerate(zip(study.items, ratings, strict=True), 1):
            start = f"{who},AcceptabilityJudgment,{n},0,test,NULL"
            shown, answer = f"Say%2C is {item} a word?", f"NULL,{rating}"
            timed = f"NULL,{time_of(rating)}"
            if style == "wrapped":
                start += ",Controller-AcceptabilityJudgment,aj"
                lines += [*comments([*PENN[7:], "Comments"], 8), f"{start},{shown},NULL,9,NULL"]
                lines += [*comments([*ANSWER[2:], "Comments"], 13), f"{start},{answer},9,{timed},-"]
                continue
            for names, cells in ((SENTENCE, shown), (ANSWER, f"{answer},{timed}")):
                named = " -- ".join(f"[{at}] {it}" for at, it in enumerate(names, 8))
                lines += [f"# ...First 7... {named}"] * (style == "each line")
                lines += [f"{start},{cells}"]
    path = save("\n".join(lines), "results")
    study.check(read_ratings(path), rater=submission(study))
    study.check(read_ratings(path, rating="rt"), time_of, submission(study))
    late = save("\n".join(lines).replace(",NULL,5,", ",NULL,NULL,"))
    assert len(read_ratings(late, rating="rt").trials) == 19


def frame(level, **values):
    fields = [f"{name.replace('_', '.')}: {value}" for name, value in values.items()]
    lines = [f"Level: {level}", "*** LogFrame Start ***", *fields, "*** LogFrame End ***"]
    return ["\t" * (level - 1) + line for line in lines]


def eprime_log(study, rater, masks=0):
    lines = ["*** Header Start ***", "VersionPersist: 1"]
    lines += [f"LevelName: {it}" for it in ("Session", "Block", "Trial", "SubTrial")]
    lines += ["Experiment: rate", f"Subject: {rater}", "Session: 1", "*** Header End ***"]
    lines += frame(3, Procedure="Try", Word="plonk", Rate_RT=900, Rate_RESP=3)
    lines += frame(2, Procedure="PracticeBlock", Part="warm")
    for item, rating in zip(study.items, study.by_rater[rater], strict=True):
        lines += frame(4, Procedure="Mask") * masks
        lines += frame(3, Procedure="Go", Word=item, Rate_RT=time_of(rating), Rate_RESP=rating)
    lines += frame(2, Procedure="MainBlock", Part="main")
    return lines + frame(1, Experiment="rate", Subject=rater, Clock_Information="<a>1:2</a>")


@RESAVED
def test_eprime_logs_give_a_blocks_values_to_its_trials(study, save, how):
    for rater in study.raters:
        content, options = resaved(eprime_log(study, rater), "\t", how)
        save(content, f"logs/rate-{rater}.txt", **options)
        save(b"\xd0\xcf\x11\xe0", f"logs/rate-{rater}.edat3")
    notes = study.check(read_ratings("logs", where="part=main"))
    assert "E-Prime" in notes
    assert "Not read" not in notes
    study.check(read_ratings("logs", where="Procedure[Block]=MainBlock", rating="Rate.RT"), time_of)
    assert "4 rows of practice" in study.check(read_ratings("logs"))


def test_eprime_does_not_repeat_a_response_for_each_of_its_subtrials(study, save):
    lines = [line for rater in study.raters for line in eprime_log(study, rater, masks=2)]
    lines += ["Level: 2", "*** LogFrame Start ***"]
    assert "breaks off" in study.check(read_ratings(save("\n".join(lines)), where="part=main"))


@pytest.mark.parametrize(
    "above",
    [
        [],
        [["C:\\lab\\rate.emrg3"]],
        [
            ["STRING", "INTEGER", *["STRING"] * 6],
            ["EXPNAME", "SUBJECT", *["VARIABLE"] * 6],
            [1] * 8,
        ],
    ],
)
def test_edataaid(study, save, above):
    header = ["ExperimentName", "Subject", "Procedure[Trial]", "List.Sample", "jitter"]
    header += ["Text[Trial]", "Rate.RESP", "Rate.RT"]
    rows = [["rate", rater, "Rest", 1, 5, "NULL", "NULL", "NULL"] for rater in study.raters]
    rows += [
        ["rate", rater, "Go", n, 7 * n, item, f"{rating}{{ENTER}}", time_of(rating)]
        for n, (rater, item, rating) in enumerate(study.rows)
    ]
    path = save([*above, header, *rows], "export.txt", "utf-16", delimiter="\t")
    assert "E-Prime" in study.check(read_ratings(path))


def azk(study, time=lambda it: f"{time_of(it)}.25", ids=True, cot=True):
    lines = ["", "Subjects incorporated to date: 004", "Data file started on machine PC"]
    for n, (rater, ratings) in enumerate(study.by_rater.items(), 1):
        lines += ["", "*" * 70]
        lines += [
            f"Subject {n}, 01/02/2026 09:00:00 on PC, refresh 16.67ms" + f", ID {rater}" * ids
        ]
        lines += ["  Item       RT" + "       COT" * cot, "!  Display error in item 11"]
        for number, rating in enumerate(ratings, 11):
            lines.append(f"{number:6} {time(rating):>9}" + f" {2000.5 * number:9.2f}" * cot)
    return lines


@pytest.fixture
def items(study, save):
    rows = [[f"0{n}", item, "ab"[n % 2]] for n, item in enumerate(study.items, 11)]
    return save([["number", "string", "set"], *rows], "data/items.csv")


@RESAVED
@pytest.mark.parametrize("cot", [True, False])
def test_dmdx(study, save, items, how, cot):
    content, options = resaved(azk(study, cot=cot), ",", how)
    save(content, "data/ldt.azk", **options)
    study.check(read_ratings("data", items=items), lambda it: time_of(it) + 0.25)
    assert len(read_ratings("data", items=items, where="set=a").trials) == 12


def test_dmdx_asks_for_the_strings(study, save):
    with pytest.raises(OrthonetError, match="DMDX") as caught:
        read_ratings(save("\n".join(azk(study)), "ldt.azk"))
    assert caught.value.option == "items"


def test_dmdx_errors_and_timeouts(study, save, items):
    times = {1: "-2500.00", 2: "-810.40", 3: "640.10", 4: "655.10", 5: "702.90"}
    lines = [*azk(study, times.get, cot=False), "    11    100.00 *** ABORTED ***", "1 555.55"]
    path = save("\n".join(lines), "ldt.azk")
    read = read_ratings(path, items=items)
    assert sorted(set(read.trials.rating)) == [640.1, 655.1, 702.9]
    assert read_ratings(path, items=items, keep_errors=True).trials.rating.max() == 810.4
    for part in (
        "2500 ms was taken for the timeout",
        "aborted",
        "with a wrong response",
        "lacks: 1.",
    ):
        assert part in "".join(read.notes)
    study.check(read_ratings(path, items=items, rating="correct"), lambda it: it > 2)


def test_dmdx_subjects_of_two_machines_stay_apart(study, save, items):
    for name in "ab":
        save("\n".join(azk(study, ids=False)), f"data/{name}.azk")
    raters = set(read_ratings("data", items=items).trials.participant)
    assert raters == {f"{name} {n}" for name in "ab" for n in range(1, 5)}


def test_dmdx_refuses_a_line_that_it_does_not_know(study, save, items):
    with pytest.raises(OrthonetError, match="line 48"):
        read_ratings(save("\n".join([*azk(study), "Item 3, 712.86,+Right"]), "a.azk"), items=items)


def labjs(study, rater, with_id):
    def row(sender, kind, ended, duration, **more):
        return {
            "sender": sender,
            "sender_type": kind,
            "ended_on": ended,
            "duration": duration,
        } | more

    about = {"meta": {"language": "en"}} | ({"participant_id": rater} if with_id else {})
    rows = [row("Welcome", "html.Form", "form submission", 4000, **about)]
    for item, rating in zip(study.items, study.by_rater[rater], strict=True):
        rows += [
            row("Cross", "canvas.Screen", "timeout", 500, word=item),
            row("Rate", "html.Screen", "response", time_of(rating), word=item, response=rating),
            row("Trial", "flow.Sequence", "completion", 1500 + rating, word=item),
        ]
    return [
        it | {"sender_id": n, "timestamp": f"T{n}", "time_commit": n} for n, it in enumerate(rows)
    ]


def as_rows(records):
    header = list(dict.fromkeys(name for record in records for name in record))
    return [header, *([record.get(name, "") for name in header] for record in records)]


@pytest.mark.parametrize("with_id", [True, False])
@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_labjs(study, save, suffix, with_id):
    for rater in study.raters:
        rows = labjs(study, rater, with_id)
        save(json.dumps(rows) if suffix == "json" else as_rows(rows), f"data/{rater}.{suffix}")
    assert "lab.js" in study.check(read_ratings("data"))
    study.check(read_ratings("data", rating="duration"), time_of)


@pytest.mark.parametrize("with_id", [True, False])
def test_labjs_runs_joined_in_one_file(study, save, with_id):
    rows = [row for rater in study.raters for row in labjs(study, rater, with_id)]
    name = str if with_id else lambda rater: f"data {study.raters.index(rater) + 1}"
    study.check(read_ratings(save(as_rows(rows))), rater=name)


def test_labjs_rows_sent_twice_count_once(study, save):
    sent = [
        json.dumps({"metadata": {"id": rater}, "data": labjs(study, rater, False)[:last]})
        for rater in study.raters
        for last in (4, None)
    ]
    assert "sent twice" in study.check(read_ratings(save("\n".join(sent), "sent.txt")))


def numbered(study, heading):
    numbers = {item: n for n, item in enumerate(study.items, 1)}
    rows = [[rater, numbers[item], rating] for rater, item, rating in study.rows]
    return [["participant", heading, "rating"], *rows], [[n, it] for it, n in numbers.items()]


@pytest.mark.parametrize("header", [[], [["id", "nonword"]], [["item", "word"]]])
def test_numbered_items_in_a_long_table(study, save, header):
    data, strings = numbered(study, "item_id")
    study.check(read_ratings(save(data), items=save(header + strings, "items.csv")))


def test_small_numbers_alone_do_not_make_a_column_the_items(study, save, offered):
    data, strings = numbered(study, "k")
    path, items = save(data), save(strings, "items.csv")
    study.check(read_ratings(path, items=items, **offered(path, items=items)[0]))


def test_numbered_items_with_primes_and_targets_ask(study, save, offered):
    data, strings = numbered(study, "item")
    rows = [["number", "prime", "target"], *([n, it + "s", it] for n, it in strings)]
    path, items = save(data), save(rows, "items.csv")
    study.check(read_ratings(path, items=items, **offered(path, items=items)[1]))


def test_numbered_items_in_the_headings(study, save):
    rows = [["participant", *(f"Q{n}" for n in range(6))]]
    rows += [[rater, *ratings] for rater, ratings in study.by_rater.items()]
    strings = [["code", "item"], *([f"Q{n}", it] for n, it in enumerate(study.items))]
    study.check(read_ratings(save(rows), items=save(strings, "items.csv")))


def test_a_number_with_two_strings_is_refused(study, save):
    data, strings = numbered(study, "item")
    with pytest.raises(OrthonetError, match="second string"):
        read_ratings(save(data), items=save([*strings, [1, "other"]], "items.csv"))


@pytest.mark.parametrize("suffix", ["rds", "RData", "sav", "dta"])
def test_statistics_packages_files_are_refused_or_named_with_a_line_of_r(study, save, suffix):
    path = save(b"\x1f\x8b\0", f"data/old.{suffix}")
    for source in (path, "data"):
        with pytest.raises(OrthonetError, match=r"write\.csv"):
            read_ratings(source)
    save([["participant", "item", "rating"], *study.rows], "data/new.csv")
    assert "write.csv" in study.check(read_ratings("data"))


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
@pytest.mark.parametrize("line", ['saveRDS(d, "data/d.rds")', 'save(d, file = "data/d.RData")'])
def test_the_line_of_r_works_when_pasted(study, save, line):
    save([["participant", "item", "rating"], *study.rows])
    make = f'dir.create("data"); d <- read.csv("data.csv", colClasses = "character"); {line}'
    subprocess.run(["Rscript", "-e", make], check=True)
    with pytest.raises(OrthonetError) as caught:
        read_ratings("data")
    subprocess.run(["Rscript", "-e", caught.value.remedy.partition(": ")[2]], check=True)
    assert "Not read" not in study.check(read_ratings("data"))


def test_a_sheet_applies_only_where_there_is_a_workbook(study, save):
    header = ["participant", "item", "rating"]
    path = save([header, *study.rows[:12]])
    with pytest.raises(OrthonetError, match="no effect"):
        read_ratings(path, sheet="Pilot")
    book = save({"Old": [header, *study.rows], "Pilot": [header, *study.rows[12:]]}, "b.xlsx")
    study.check(read_ratings([path, book], sheet="Pilot"))


def test_a_dmdx_subject_with_no_id_does_not_take_anothers(save):
    starts = [
        f"Subject {n}, 03/02/2026 10:00:00 on A, refresh 16.67ms{it}"
        for n, it in enumerate([", ID 2", "", ", ID 7"], 1)
    ]
    text = "".join(f"{start}\n 1 {500 + n}.25\n 2 {600 + n}.5\n" for n, start in enumerate(starts))
    found = read_ratings(save(text, "a.azk"), items=save("number,item\n1,blick\n2,florp\n"))
    assert found.trials["participant"].nunique() == 3
