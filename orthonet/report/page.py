"""A document as one HTML page with its files beside it."""

import base64
import re
from collections.abc import Iterable, Mapping
from importlib import resources
from pathlib import Path
from urllib.parse import unquote

import jinja2
import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from orthonet.core import PathLike
from orthonet.core.document import Block, Code, Document, Finding, Plot, Table
from orthonet.core.files import is_reserved
from orthonet.core.folders import Folder, text_of
from orthonet.report.figures import render
from orthonet.tables.writing import to_csv
from orthonet.version import __version__

PAGE = "report.html"


def reserve_page(
    out: PathLike,
    kind: str,
    tables: Iterable[str],
    plots: Iterable[str],
    others: Iterable[str] = (),
    option: str = "out",
) -> None:
    """Refuse, before the work, a folder where a page with blocks of these names cannot go."""
    names = [f"{name}.csv" for name in tables]
    names += [f"{name}.{it}" for name in plots for it in ("png", "pdf")]
    _folder(out, kind, option).reserve([*names, *others, PAGE])


def page_files(folder: Path) -> list[str]:
    """The page that orthonet wrote in a folder, if it did, and the files that it links to."""
    page = text_of(folder / PAGE)
    links = re.findall(r'<a href="([^"#]+\.(?:csv|png|pdf|R))">', page)
    return [PAGE, *map(unquote, links)] if "<footer>Made by orthonet " in page else []


def write_page(document: Document, out: PathLike, kind: str, option: str = "out") -> Path:
    """Write the page, with its figures and tables, to the folder ``out``, and return its path.

    The page holds its own images and style, so it can be mailed alone. It removes only what an
    earlier report of its ``kind`` left.
    """
    sections, files = document.every_section(), dict[str, bytes | str]()
    blocks = [block for section in sections for block in section.blocks]
    names = [(type(block), block.name) for block in blocks if isinstance(block, Table | Plot)]
    if len(set(names)) < len(names):
        raise RuntimeError("Two tables or two figures of a report have the same name.")
    lead = " ".join(block for block in blocks if isinstance(block, Finding))
    shown = [
        (section.title, parts)
        for section in sections
        if (parts := [_place(it, files) for it in section.blocks if not isinstance(it, Finding)])
    ]
    source = resources.files("orthonet.report").joinpath("page.html").read_text("utf-8")
    template = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    files[PAGE] = template.render(
        title=document.title, lead=lead, sections=shown, version=__version__
    )
    _folder(out, kind, option).write(files)
    return Path(out, PAGE)


def _folder(out: PathLike, kind: str, option: str) -> Folder:
    def recognise(folder: Path) -> list[str]:
        # The page may be of another kind, so only the names that this one can have are taken.
        return [name for name in page_files(folder) if name == PAGE or is_reserved(folder / name)]

    return Folder(Path(out), f"{kind} report", recognise, option)


def _place(block: Block, files: dict[str, bytes | str]) -> Mapping[str, object]:
    """Add a block's files to ``files``, and return what the template needs to show it."""
    if isinstance(block, Table):
        files[f"{block.name}.csv"] = to_csv(block.frame)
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
        files[f"{block.name}.png"] = png = render(figure, "png")
        files[f"{block.name}.pdf"] = render(figure, "pdf")
        width = round(figure.get_figwidth() * 105)
        image = base64.b64encode(png).decode("ascii")
        return {"kind": "plot", "block": block, "image": image, "width": width}
    if isinstance(block, Code) and block.filename:
        files[block.filename] = block.text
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
