"""The format that a file's name promises."""

from collections.abc import Sequence
from pathlib import Path

from orthonet.core.errors import OrthonetError
from orthonet.core.files import PathLike

# The first of each is what a name gets if it promises nothing.
TABLES = ("csv", "tsv", "tab", "xlsx", "json", "jsonl")
VECTORS = (*TABLES, "npy", "npz")
PICTURES = ("png", "pdf", "svg", "eps", "jpg", "jpeg", "tif", "tiff", "webp")
MODELS = ("safetensors",)

_NEVER_WRITTEN = """
    xls xlsm xlsb xltx ods numbers doc docx odt rtf ppt pptx html htm xml md tex yaml yml toml
    ndjson parquet feather arrow orc avro h5 hdf5 hdf nc mat pkl pickle joblib db sqlite sqlite3
    rds rda rdata sav zsav por dta sas7bdat xpt jasp omv pt pth ckpt onnx gguf keras
    zip gz tgz bz2 xz zst 7z tar gif bmp ps emf wmf svgz avif heic
"""
_FORMATS = {*VECTORS, *PICTURES, *MODELS, *_NEVER_WRITTEN.split()}


def format_of(path: PathLike, possible: Sequence[str]) -> str:
    """Which of these formats to write. A name that promises any other is refused."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix in _FORMATS and suffix not in possible:
        raise OrthonetError(
            f"Cannot write {path}: this result has no .{suffix} format.",
            f"End the name in {' or '.join(f'.{ending}' for ending in possible)}.",
        )
    return suffix if suffix in possible else possible[0]
