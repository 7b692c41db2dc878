"""Numbers as the APA's manual prints them."""

from collections.abc import Callable


def decimal(value: float, places: int = 2) -> str:
    """A statistic that cannot pass 1, so has no leading zero: ``.38``."""
    text = f"{value:z.{places}f}"
    return text.replace("0.", ".") if abs(float(text)) < 1 else text


def share(value: float) -> str:
    """The same to three places, for R² and its like: ``.145``."""
    return decimal(value, 3)


def number(value: float) -> str:
    """A quantity in any unit: two places, or as many as two significant digits need."""
    return f"{value:#.2g}" if 0 < abs(value) < 0.1 else f"{value:z.2f}"


def percent(value: float) -> str:
    return f"{value:z.1%}"


def p_value(p: float, name: str = "p") -> str:
    """``p = .032`` or ``p < .001``."""
    if p < 0.001:
        return f"{name} < .001"
    return f"{name} > .999" if p > 0.999 else f"{name} = {share(p)}"


def estimate(
    value: float, low: float | None, high: float | None, form: Callable[[float], str] = decimal
) -> str:
    """``.87, 95% CI [.85, .89]``, or the value alone where it has no interval."""
    if low is None or high is None:
        return form(value)
    return f"{form(value)}, 95% CI [{form(low)}, {form(high)}]"
