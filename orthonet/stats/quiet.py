"""Calling the statistics libraries without their rounding or their warnings."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pingouin


@contextmanager
def quietly() -> Iterator[None]:
    """Suspend warnings and pingouin's rounding, a global option. The caller checks the results."""
    options = pingouin.options.copy()
    pingouin.options.clear()
    pingouin.options["round"] = None
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            yield
    finally:
        pingouin.options.update(options)
