"""A document as one HTML page with its files beside it."""

import base64
from collections.abc import Mapping
from importlib import resources
from pathlib import Path

import jinja2
import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from orthonet.core import PathLike, check_writable, write_atomically
from orthonet.core.document import Block, Code, Document, Finding, Plot, Table
from orthonet.report.figures import render
from orthonet.tables.writing import write_table
from orthonet.version import __version__


def write_page(document: Document, out: PathLike) -> Path:
    """Write the page, with its figures and tables, to the folder ``out``, and return its path.

    The page holds its own images and style, so it can be mailed alone.
    """
    folder, sections = Path(out), document.every_section()
    check_writable(folder, folder=True)
    blocks = [block for section in sections for block in section.blocks]
    names = [(type(block), block.name) for block in blocks if isinstance(block, Table | Plot)]
    if len(set(names)) < len(names):
        raise RuntimeError("Two tables or two figures of a report have the same name.")
    lead = " ".join(block for block in blocks if isinstance(block, Finding))
    shown = [
        (section.title, parts)
        for section in sections
        if (parts := [_place(it, folder) for it in section.blocks if not isinstance(it, Finding)])
    ]
    source = resources.files("orthonet.report").joinpath("page.html").read_text("utf-8")
    template = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    page = folder / "report.html"
    write_atomically(
        page, template.render(title=document.title, lead=lead, sections=shown, version=__version__)
    )
    return page


def _place(block: Block, folder: Path) -> Mapping[str, object]:
    """Write a block's files, and return what the template needs to show it."""
    if isinstance(block, Table):
        write_table(block.frame, folder / f"{block.name}.csv")
        top = block.frame.head(block.rows)
        columns = [top.iloc[:, position] for position in range(top.shape[1])]
        return {
            "kind": "table",
            "block": block,
            "header": list(top.columns),
            "numeric": [is_numeric_dtype(column) for column in columns],
            "rows": list(zip(*(_cells(column, block.digits) for column in columns), strict=True)),
            "total": len(block.frame),
        }
    if isinstance(block, Plot):
        figure = block.draw()
        png = render(figure, "png")
        write_atomically(folder / f"{block.name}.png", png)
        write_atomically(folder / f"{block.name}.pdf", render(figure, "pdf"))
        width = round(figure.get_figwidth() * 105)
        image = base64.b64encode(png).decode("ascii")
        return {"kind": "plot", "block": block, "image": image, "width": width}
    if isinstance(block, Code) and block.filename:
        write_atomically(folder / block.filename, block.text)
    return {"kind": type(block).__name__.lower(), "block": block}


def _cells(column: pd.Series, digits: int) -> list[str]:
    if is_bool_dtype(column):
        return ["" if pd.isna(cell) else "yes" if cell else "no" for cell in column]
    whole = is_numeric_dtype(column) and bool((column.dropna() % 1 == 0).all())
    is_p = column.name == "p" or str(column.name).startswith("p_")
    return [_cell(cell, 0 if whole and not is_p else digits, is_p) for cell in column]


def _cell(cell: object, digits: int, is_p: bool) -> str:
    if pd.isna(cell):
        return ""
    if not isinstance(cell, float | np.floating):
        return str(cell)
    value = float(cell)
    if is_p and value < 0.001:
        return "< .001"
    return f"{value:.2g}" if digits and 0 < abs(value) < 10**-digits else f"{value:z.{digits}f}"
