import math

import pytest

from orthonet.core.errors import OrthonetError
from orthonet.responses.scales import parse_scale, to_numbers


@pytest.mark.parametrize(
    "expected",
    [
        {"2": 2, "2.0": 2, "2,5": 2.5, "-.5": -0.5, "−1": -1, "1e3": 1000, "４": 4},
        {"1 - Not at all": 1, "5 (Very much)": 5, "Somewhat (3)": 3, "2=bad": 2, "-3 Awful": -3},
        {"Not at all\n1": 1, "Bad - 2": 2, "Fine: 3": 3, "4Quite good": 4, "Very much5": 5},
        {"20%": 20, "2,5 %": 2.5},
        {"['3']": 3, "[4]": 4, "num_5": 5, "650 ms": 650},
        {"1,023.500": 1023.5, "798.917": 798.917, "1,204": 1204},
        {"1.023,5": 1023.5, "798,917": 798.917, "1 204": 1204, "1.204": 1204},
        {"850": 850, "1,234": 1234},
        {"850": 850, "1.234": 1234},
        {"798.917": 798.917, "1,023": 1023},
        {"812": 812, "798.917": 798.917},
        {"4": 4, "3,667": 3.667},
        {"3.5": 3.5, "3,667": 3.667},
        {"0.85": 0.85, "120": 120, "300": 300, "1.234": 1.234},
        {"Yes": 1, "no": 0, "Y": 1, "FALSE": 0},
        {"word": 1, "nonword": 0},
        {"Strongly agree": 5, "Neither agree nor disagree": 3, "Somewhat disagree": 2},
        {"Strongly agree": 7, "Agree": 6, "Somewhat agree": 5},
    ],
)
def test_cells_as_numbers(expected):
    assert to_numbers(expected, {}, []) == expected


@pytest.mark.parametrize(
    "cell",
    ["4x", "3 or 4", "2-3", "1,2,3", "about 4", "List 2", "inf", "1e999", "1_0", "#DIV/0!", "yes"],
)
def test_what_is_not_a_number_is_not_guessed(cell):
    assert to_numbers(["1", cell], {}, []) == {"1": 1}


@pytest.mark.parametrize("cell", ["", "NA", "n/a", "NaN", "None", "null", "#", ".", "#N/A"])
def test_missing(cell):
    assert math.isnan(to_numbers(["1", cell], {}, [])[cell])


def test_a_guess_between_thousands_and_decimals_is_reported():
    notes = []
    to_numbers(["850", "1,234"], {}, notes)
    assert notes == ["Numbers such as 1,234 were read as 1234."]


def test_a_scale_wins_over_numbers_and_missing_marks():
    scale = parse_scale("None=0, 2=-1, A lot=2.5")
    assert to_numbers(["none", "2", "a lot"], scale, []) == {"none": 0, "2": -1, "a lot": 2.5}
    assert parse_scale("no, not at all;yes") == {"no, not at all": 1, "yes": 2}
    with pytest.raises(OrthonetError, match="`scale`"):
        parse_scale("j=low")
