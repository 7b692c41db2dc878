import math

import pandas as pd
import pytest

from orthonet import OrthonetError
from orthonet.measures.codes import CODES

ONE_OFF = math.exp(-1 / (2 * 1.25**2))


@pytest.mark.parametrize(
    ("code", "column", "error"),
    [
        ("slot", "absolute", 0.005001),
        ("open-bigram", "binary_OB", 0.005001),
        ("spatial", "spatial", 0.005001),
        ("vowel-lr", "vowel_LR", 0.005001),
        ("vowel-rl", "vowel_RL", 0.005001),
        ("ends-first", "ends_first", 0.005001),
        ("overlap-bigram", "overlap_OB", 0.007),
        ("seriol", "seriol", 0.007),
    ],
)
def test_every_published_match_value(shared_data, code, column, error):
    table = pd.read_csv(shared_data / "human-data" / "form_priming.csv", keep_default_na=False)
    found = list(map(CODES[code], table["prime"], table["target"]))
    assert found == pytest.approx(table[column].tolist(), abs=error)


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
        ("ends-first", "jugde", "judge", 3 / 5),
        ("ends-first", "juxxdge", "judge", 4 / 5),
        ("vowel-lr", "stop", "top", 2 / 3),
        ("vowel-rl", "stop", "top", 1),
        ("vowel-lr", "tops", "top", 1),
        ("vowel-rl", "tops", "top", 2 / 3),
        ("vowel-lr", "clé", "dé", 1 / 2),
        ("overlap-bigram", "ta", "at", 2 * 0.14 / (1 + 0.14**2)),
        ("seriol", "xat", "cat", 0.6**2 / (1 + 0.94**2 + 0.6**2)),
    ],
)
def test_values_worked_out_from_the_definitions(code, prime, target, expected):
    assert CODES[code](prime, target) == pytest.approx(expected)


@pytest.mark.parametrize("code", CODES)
@pytest.mark.parametrize("string", ["a", "banana", "internationalisms", ("S", "T", "AA", "P")])
def test_a_string_matches_itself_and_nothing_unrelated(code, string):
    assert CODES[code](string, string) == 1
    assert CODES[code]("xyz", string) == 0


def test_vowels_are_not_guessed_in_another_script():
    with pytest.raises(OrthonetError, match="only the Latin alphabet"):
        CODES["vowel-lr"]("кот", "крот")


def test_a_letter_that_loses_its_slot_is_a_warning(run):
    pairs = "prime,target\nundorstand,understand\njugde,judge\n"
    warning = run("similarity", "-", "--code", "vowel-lr", input=pairs).stderr.splitlines()[-1]
    assert "2 strings" in warning and "undorstand" in warning and "judge" not in warning
