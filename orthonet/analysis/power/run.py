"""From lists and the size of an effect to its power."""

from collections.abc import Sequence

from orthonet.analysis.power.curves import MAX_PARTICIPANTS, Curves
from orthonet.analysis.power.document import PLOTS, TABLES, describe
from orthonet.analysis.power.layout import lay_out
from orthonet.analysis.power.lists import read_lists, smallest_study
from orthonet.analysis.power.results import Power
from orthonet.analysis.power.settings import PowerSettings
from orthonet.core import OrthonetError, listed, named, public, say, warning
from orthonet.stats.planted import parse_effects
from orthonet.stats.population import GIVEN, Population, default_population, with_given_sds
from orthonet.stats.slopes import UNITS

MAX_ITEMS, MAX_SIZES = 100_000, 100


@public(PowerSettings)
def power(settings: PowerSettings) -> Power:
    """The chance that the default model of ``analyse`` finds each effect, for your own lists.

    Parameters
    ----------
    lists : path or pandas.DataFrame
        The table that ``make_trials`` gives, or the folder that it writes.

    Returns
    -------
    Power
        Its ``table`` has the power at each size, and ``samples`` the smallest that are enough.

    Notes
    -----
    Fillers are left out. Where the lists have words and pseudowords, the effects are those among
    words, unless lexicality is a factor.

    References
    ----------
    Westfall, Kenny and Judd (2014), Journal of Experimental Psychology: General, 143(5).

    Examples
    --------
    >>> import orthonet, pandas as pd
    >>> rows = [(n, f"w{m}", "ab"[(n + m) % 2]) for n in (1, 2) for m in range(80)]
    >>> lists = pd.DataFrame(rows, columns=["list_number", "item", "type"])
    >>> found = orthonet.power(lists, effects="type=30", participants=[20, 40])
    >>> found.table["power"].round(1).tolist()
    [0.7, 1.0]
    """
    if settings.report is not None:
        # Pages load matplotlib, which takes longer than the whole analysis.
        from orthonet.report.page import reserve_page, write_page

        reserve_page(settings.report, "power", TABLES, PLOTS, option="report")
    notes: list[str] = []
    lists = read_lists(settings, notes)
    trials, factors = smallest_study(lists, settings, notes)
    effects = parse_effects(settings.effects, factors)
    layout = lay_out(trials, factors, lists["item"].nunique())
    participants = _sizes(
        settings.participants, "participants", layout.fewest_participants, MAX_PARTICIPANTS
    )
    items = _sizes(settings.items, "items", layout.fewest_items, MAX_ITEMS)
    population = _population(settings, list(map(str, factors)), notes)
    for unit in UNITS:
        if population.sources[f"{unit}-slope"] == GIVEN and not layout.slopes[unit]:
            notes.append(f"No factor varies within {unit}s, so {unit}-slope was not needed.")

    sizes = [abs(size) for sizes in effects.values() for size in sizes if size]
    if settings.response == "rt" and (max(sizes, default=1) < 1 or population.sds["residual"] < 1):
        notes.append(
            warning("an effect or the residual is under 1 ms.", "Give sizes in ms, not s.")
        )

    curves = Curves(layout, population, effects)
    result = Power(tuple(dict.fromkeys(notes)), curves, participants, items or [layout.all_items])
    if settings.report is not None:
        write_page(describe(result), settings.report, "power", option="report")
    return result


def _population(settings: PowerSettings, factors: list[str], notes: list[str]) -> Population:
    if settings.pilot is None:
        population = default_population(settings.response, settings.points, settings.error_rate)
    else:
        # Only a pilot needs the code that reads data and fits models.
        from orthonet.analysis.power.pilot import pilot_population

        population = pilot_population(settings.pilot, settings, factors, notes)
    return with_given_sds(population, settings)


def _sizes(given: str | int | Sequence[int], option: str, least: int, most: int) -> list[int]:
    texts = [part.strip() for value in listed(given) for part in str(value).split(",")]
    if len(texts) > MAX_SIZES:
        raise OrthonetError(say("{} takes {} numbers at most.", named(option), MAX_SIZES))
    for text in texts:
        if not (text.isdecimal() and len(text) < 10 and least <= int(text) <= most):
            template = "For this design, {} takes whole numbers from {:,} to {:,}; got {!r}."
            raise OrthonetError(say(template, named(option), least, most, text))
    return list(dict.fromkeys(map(int, texts)))
