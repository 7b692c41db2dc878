"""A document as one HTML page with its files beside it."""

import base64
from collections.abc import Iterable, Mapping
from importlib import resources
from pathlib import Path

import jinja2
import pandas as pd

from orthonet.core import PathLike
from orthonet.core.document import Block, Code, Document, Finding, Plot, Section, Table
from orthonet.core.files import Content
from orthonet.core.folders import Folder
from orthonet.core.record import record
from orthonet.report.figures import render
from orthonet.report.tables import columns
from orthonet.tables.workbook import Sheet, to_xlsx
from orthonet.tables.writing import csv_pieces
from orthonet.version import __version__

PAGE, WORKBOOK = "report.html", "tables.xlsx"
_MOST_ROWS = 5000
"""A longer table is data for another program, and stays out of the workbook."""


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
    names += [f"{name}.{suffix}" for name in plots for suffix in ("png", "pdf")]
    _folder(out, kind, option).reserve([*names, *others, WORKBOOK, PAGE])


def write_page(document: Document, out: PathLike, kind: str, option: str = "out") -> Path:
    """Write the page, with its figures and tables, to the folder ``out``, and return its path.

    The page holds its own images and style, so it can be mailed alone. It removes only what an
    earlier report of its ``kind`` left.
    """
    sections = [*document.every_section(), Section("To make this again", [Code(record())])]
    files: dict[str, Content] = {}
    blocks = [block for section in sections for block in section.blocks]
    names = [(type(block), block.name) for block in blocks if isinstance(block, Table | Plot)]
    if len(set(names)) < len(names):
        raise RuntimeError("Two tables or two figures of a report have the same name.")
    lead = " ".join(block for block in blocks if isinstance(block, Finding))
    shown = []
    for section in sections:
        parts = [_place(block, files) for block in section.blocks if not isinstance(block, Finding)]
        if parts:
            shown.append((section.title, parts))
    tables = [block for block in blocks if isinstance(block, Table)]
    tables = [table for table in tables if 0 < len(table.frame) <= _MOST_ROWS]
    if tables:
        # Those that the page shows come first.
        files[WORKBOOK] = _workbook(sorted(tables, key=lambda table: not table.rows))
    source = resources.files("orthonet.report").joinpath("page.html").read_text("utf-8")
    template = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    files[PAGE] = template.render(
        title=document.title,
        lead=lead,
        sections=shown,
        workbook=WORKBOOK if tables else "",
        version=__version__,
    )
    _folder(out, kind, option).write(files)
    return Path(out, PAGE)


def _folder(out: PathLike, kind: str, option: str) -> Folder:
    return Folder(Path(out), f"{kind} report", option=option)


def _place(block: Block, files: dict[str, Content]) -> Mapping[str, object]:
    """Add a block's files to ``files``, and return what the template needs to show it."""
    if isinstance(block, Table):
        files[f"{block.name}.csv"] = csv_pieces(block.frame)
        shown = columns(block) if block.rows else []
        rows = list(zip(*(column.texts(block.rows) for column in shown), strict=True))
        return {"kind": "table", "block": block, "columns": shown, "rows": rows}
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


def _workbook(tables: Iterable[Table]) -> bytes:
    sheets = []
    for table in tables:
        found = columns(table)
        headings = [column.heading for column in found]
        frame = pd.concat([column.values for column in found], axis=1, keys=headings)
        formats = [column.number_format if table.rows else "General" for column in found]
        sheets.append(Sheet(frame, table.name, table.caption.rstrip(":") or table.name, formats))
    return to_xlsx(*sheets)
