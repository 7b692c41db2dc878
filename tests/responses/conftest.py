"""A small simulated study, for the tests to write in every shape and read back."""

import pytest


class Study:
    items = ("blick", "null", "nan", "true", "inf", "zgrelp")
    raters = ("007", "p2", "p3", "p4")
    grid = ((4, 5, 3, 4, 2, 1), (5, 4, 3, 5, 3, 2), (3, 3, 1, 4, 2, 1), (4, 5, 2, 5, 1, 1))

    def __init__(self):
        self.by_rater = dict(zip(self.raters, self.grid, strict=True))
        self.by_item = dict(zip(self.items, zip(*self.grid, strict=True), strict=True))
        self.rows = [
            (rater, item, rating)
            for rater, ratings in self.by_rater.items()
            for item, rating in zip(self.items, ratings, strict=True)
        ]

    def check(self, ratings, value=lambda rating: rating, rater=lambda name: name):
        found = sorted(ratings.trials[["participant", "item", "rating"]].itertuples(index=False))
        assert found == sorted((rater(who), item, value(it)) for who, item, it in self.rows)
        assert not ratings.item_means
        return "\n".join(ratings.notes)


@pytest.fixture
def study():
    return Study()
