"""Where each script leaves its table, and the file of the public studies that several read."""

from pathlib import Path

import pandas as pd

from orthonet.tables.writing import write_table

RESULTS = Path(__file__).with_name("results")
STUDIES = Path(__file__).with_name("studies.toml")


def publish(name: str, table: pd.DataFrame) -> None:
    write_table(table, RESULTS / f"{name}.csv")
    print(table.to_string(index=False), flush=True)
