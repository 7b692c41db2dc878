"""An option is checked in one place, and every front end says the same of a bad value."""

import re

import numpy as np
import pytest

import orthonet
from orthonet import OrthonetError
from orthonet.core.errors import CannotApply
from orthonet.core.settings import Seeded, option
from orthonet.web import forms
from orthonet.web.study import Study
from orthonet.web.tools import TOOLS


class Toy(Seeded):
    lists: int = option(1, "", low=1, high=200)
    count: int | None = option(None, "")
    noise: float = option(0.0, "", low=0)
    share: float | None = option(None, "", above=0, high=0.5)
    natural: bool = option(False, "")
    kinds: tuple = option((), "", choices=("a", "b"), many=True)


@pytest.mark.parametrize(
    ("name", "allowed", "values"),
    [
        ("lists", "a whole number from 1 to 200", [0, 201, 1.5, "2", np.nan, np.inf, True, None]),
        ("count", "a whole number", ["2", 2.5, 10**400]),
        ("noise", "a number, 0 or more", [-0.1, None, np.inf]),
        ("share", "a number above 0 and at most 0.5", [0, 0.6]),
        ("natural", "true or false", ["no", None, 2, [True]]),
        ("seed", "a whole number from 0 to 4,294,967,295", [None, -1, 2**32]),
    ],
)
def test_an_error_names_the_option_what_is_allowed_and_the_value(name, allowed, values):
    for value in values:
        with pytest.raises(OrthonetError) as caught:
            Toy(**{name: value})
        assert str(caught.value) == f"`{name}` must be {allowed}; got {value!r}."
        assert caught.value.option == name


def test_values_may_come_from_numpy_r_or_an_iterator():
    toy = Toy(lists=np.int64(2), count=3.0, natural=np.True_, share=0.5, kinds=iter("ab"))
    assert repr([toy.lists, toy.count, toy.natural, toy.kinds]) == "[2, 3, True, ['a', 'b']]"


def test_each_of_several_values_must_be_a_choice():
    with pytest.raises(OrthonetError, match="`kinds` cannot be 'c'") as caught:
        Toy(kinds=["a", "c"])
    assert [choice.settings for choice in caught.value.choices] == [{"kinds": "a"}, {"kinds": "b"}]


def test_an_option_that_cannot_apply_is_named():
    Toy(count=2).refuse(["lists"], "here")
    with pytest.raises(CannotApply, match="`count` has no effect here") as caught:
        Toy(count=2).refuse(["lists", "count"], "here")
    assert caught.value.option == "count"


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("seed", -1, "must be a whole number from 0 to 4,294,967,295; got -1."),
        ("hidden", "wide", "must be a whole number from 1 to 4,000; got 'wide'."),
        ("hidden", 2.5, "must be a whole number from 1 to 4,000; got 2.5."),
        ("recipe", "slow", "cannot be 'slow'. Choose one:"),
    ],
)
def test_every_front_end_says_the_same(run, tmp_path, name, value, said):
    for call in (
        lambda: orthonet.train(**{name: value}),
        lambda: orthonet.sweep(**{name: value}),
        lambda: forms.read(TOOLS["train"], {name: str(value)}, Study(tmp_path)),
    ):
        with pytest.raises(OrthonetError, match=re.escape(f"`{name}` {said}")):
            call()
    assert f"--{name} {said}" in run("train", f"--{name}", value).stderr


def test_a_misspelt_argument_is_named():
    with pytest.raises(OrthonetError, match=r"no argument 'hiden'.*hidden"):
        orthonet.train(hiden=3)
