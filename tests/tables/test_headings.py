"""What is part of a table, by its shape."""

import json

import pytest

from orthonet.core import OrthonetError
from orthonet.tables import headings
from orthonet.tables.formats import read_grids
from orthonet.tables.word_lists import read_strings

ROWS = [["garden", "5", "598"], ["window", "4", "612"], ["cup", "6", "701"]]
HEADER = ["word", "n", "rt"]


@pytest.fixture
def read(save):
    """A file's table, as a dictionary for each row."""

    def records(content):
        notes = []
        (grid,) = read_grids(save(content), None, None, notes)
        grid = headings.from_first_full_row(headings.trimmed(grid), notes)
        table = headings.with_headings(grid, headings.has_headings(grid) is not False, notes)
        return [dict(zip(table.header, row, strict=True)) for row in table.cells]

    return records


def text(rows, separator=",", quote=""):
    return "\n".join(separator.join(quote + cell + quote for cell in row) for row in rows)


def records(rows, header=HEADER):
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.mark.parametrize("top", ["", "Pilot\n", "Pilot, May 2024\n\n", "Study,1\nBy,Ann\n"])
@pytest.mark.parametrize(
    "bottom", ["", "\nTotal,15,1911", "\nmean,5,637\nSD,1,55.9\nSource: our lab", "\n\nEND OF FILE"]
)
def test_titles_totals_and_remarks_go(read, top, bottom):
    assert read(top + text([HEADER, *ROWS]) + bottom) == records(ROWS)


@pytest.mark.parametrize(
    "last", [["mean", "5", ""], ["total", "15", "640"], ["ice cream", "", ""], ["sum", "", ""]]
)
def test_a_last_word_stays_though_it_could_name_totals(read, last):
    assert read(text([HEADER, *ROWS, last])) == records([*ROWS, last])


def test_names_of_groups_of_columns_above_the_headings_go(read):
    assert read("Details,,Values\n" + text([HEADER, *ROWS])) == read(text([HEADER, *ROWS]))


def test_totals_that_do_not_add_up_are_refused(read):
    with pytest.raises(OrthonetError, match="line 5, is called 'Total'"):
        read(text([HEADER, *ROWS, ["Total", "16", "1911"]]))


def test_headings_may_have_a_gap_and_the_first_row_of_data_too(read, save):
    assert read(text([["word", "", "rt"], *ROWS])) == records(ROWS, ["word", "", "rt"])
    headless = save([["blick", "", ""], *ROWS])
    assert read_strings(headless).items == ["blick", "garden", "window", "cup"]


@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize(
    ("seam", "order"), [("", (0, 1, 2)), ("\n", (0, 1, 2)), ("\n", (0, 2, 1)), ("\n", (2, 0, 1))]
)
def test_joined_files_are_matched_by_their_own_headings(read, quote, seam, order):
    first = text([HEADER, *ROWS], quote=quote)
    second = text([[row[column] for column in order] for row in [HEADER, *ROWS]], quote=quote)
    assert read(seam.join([first, second, first])) == records(ROWS * 3)


@pytest.mark.parametrize("second", ["rt,word,n", "word,rt,n", "word,n,rt,hand"])
def test_other_headings_with_no_line_break_before_them_are_refused(read, second):
    with pytest.raises(OrthonetError, match="line 4, runs on into the headings"):
        read(text([HEADER, *ROWS]) + f"{second}\n" + text(ROWS))


@pytest.mark.parametrize("narrow_first", [True, False])
def test_a_joined_file_may_have_more_columns(read, narrow_first):
    wide_rows = [[*row, "left"] for row in ROWS * 2]
    parts = [text([HEADER, *ROWS]), text([[*HEADER, "hand"], *wide_rows])]
    expected = [[[*row, ""] for row in ROWS], wide_rows]
    if not narrow_first:
        parts, expected = parts[::-1], expected[::-1]
    assert read("\n".join(parts)) == records(expected[0] + expected[1], [*HEADER, "hand"])


def test_a_row_of_the_headings_words_is_data_or_a_question(read):
    rows = [["garden", "word"], ["blick", "nonword"], ["type", "word"]]
    assert read(text([["word", "type"], *rows])) == records(rows, ["word", "type"])
    with pytest.raises(OrthonetError, match=r"line 3 \(target, prime\) may be data"):
        read("prime,target\njugde,judge\ntarget,prime\ncasino,caniso\n")


@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": ")])
def test_json_below_a_table_is_named(read, separators):
    trials = json.dumps(records(ROWS), separators=separators)
    with pytest.raises(OrthonetError, match="line 5, is JSON"):
        read(text([HEADER, *ROWS]) + f"\n{trials}\n")


@pytest.mark.parametrize("separator", [";", "\t", "|"])
@pytest.mark.parametrize("top", ["", "Pilot, May 2024\n\n"])
@pytest.mark.parametrize("cell", ["2,5", "one, two, three", "B L IH1 K"])
def test_commas_and_spaces_in_cells_split_nothing(read, separator, top, cell):
    rows = [[word, cell, rt] for word, _, rt in ROWS]
    assert read(top + text([HEADER, *rows], separator)) == records(rows)


@pytest.mark.parametrize("n_titles", [22, 35])
def test_many_lines_of_titles_do_not_make_a_table_a_list(read, n_titles):
    rows = [[f"w{number}", "5", "598"] for number in range(80)]
    assert read("A remark on the study\n" * n_titles + text([HEADER, *rows])) == records(rows)
