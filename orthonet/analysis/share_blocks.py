"""An ordinal model's predicted share of each rating, as every analysis of ratings reports it."""

from functools import partial

import pandas as pd

from orthonet.core.document import Block, Plot, Table
from orthonet.report import figures

_MOST_BARS = 40


def share_blocks(shares: pd.DataFrame, grouped_by: str) -> list[Block]:
    """From ``Scale.share_table``. ``grouped_by`` heads its groups."""
    wide = shares.pivot(index="group", columns="rating", values="predicted")
    wide = wide.rename(columns="{:g}".format)
    caption = "The share of each rating that the model predicts, over all participants and items."
    table = Table(
        "predicted_shares",
        wide.reset_index(),
        caption,
        digits=2,
        layout=True,
        headings={"group": grouped_by},
        bounded=list(wide.columns),
    )
    in_full = Table("shares", shares, "The predicted and observed shares in full:", rows=0)
    if len(wide) > _MOST_BARS:
        return [table, in_full]
    draw = partial(figures.rating_shares, shares, ylabel=grouped_by)
    return [
        Plot("rating_shares", draw, f"{caption} Ticks divide the observed shares."),
        table,
        in_full,
    ]
