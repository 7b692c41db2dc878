"""The table of exclusions, which every analysis of trials reports."""

from collections.abc import Mapping

import pandas as pd

from orthonet.core.document import Table


def exclusion_table(counts: Mapping[str, int], analysed: int) -> pd.DataFrame:
    """A row for what was read, and one for each rule in order, even if it left nothing out."""
    table = pd.DataFrame([("read", 0), *counts.items()], columns=["step", "excluded"])
    read = analysed + sum(counts.values())
    remaining = read - table["excluded"].cumsum()
    share = table["excluded"] / (remaining + table["excluded"])
    return table.assign(percent=100 * share, remaining=remaining)


def exclusion_block(table: pd.DataFrame, unit: str = "trial") -> Table:
    """``exclusion_table``'s table, for a report. ``unit`` is what it counts."""
    units = f"{unit.capitalize()}s"
    caption = f"{units} excluded at each step, in order, and as a share of those left before it."
    headings = {"step": units, "percent": "%"}
    return Table("exclusions", table, caption, digits=1, layout=True, headings=headings)
