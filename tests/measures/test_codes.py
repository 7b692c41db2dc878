import math

import pandas as pd
import pytest

from orthonet.measures.codes import CODES

ONE_OFF = math.exp(-1 / (2 * 1.25**2))


@pytest.mark.parametrize(
    ("code", "column"),
    [("slot", "absolute"), ("open-bigram", "binary_OB"), ("spatial", "spatial")],
)
def test_every_published_match_value_to_its_two_decimals(shared_data, code, column):
    table = pd.read_csv(shared_data / "human-data" / "form_priming.csv", keep_default_na=False)
    found = list(map(CODES[code], table["prime"], table["target"]))
    assert found == pytest.approx(table[column].tolist(), abs=0.005001)


@pytest.mark.parametrize(
    ("code", "prime", "target", "expected"),
    [
        ("slot", "jugde", "judge", 3 / 5),
        ("slot", "jumps", "jump", 1),
        ("slot", "aback", "back", 0),
        ("open-bigram", "jugde", "judge", 8 / 9),
        ("open-bigram", "ana", "banana", 3 / 6),
        ("open-bigram", "at", "a", 0),
        ("spatial", "jugde", "judge", (3 + 2 * ONE_OFF + 2) / 7),
        ("spatial", "aback", "back", (4 + 1) / 6),
        ("spatial", "stop", "stoop", (3 + ONE_OFF + 2) / 7),
        ("spatial", "stoop", "stop", (3 + ONE_OFF + 2) / 6),
    ],
)
def test_values_worked_out_from_the_definitions(code, prime, target, expected):
    assert CODES[code](prime, target) == pytest.approx(expected)


@pytest.mark.parametrize("code", CODES)
@pytest.mark.parametrize("string", ["a", "banana", ("S", "T", "AA", "P")])
def test_a_string_matches_itself_and_nothing_unrelated(code, string):
    assert CODES[code](string, string) == 1
    assert CODES[code]("xyz", string) == 0
