"""What every room stands on. The names that most of them use can be imported from here."""

from orthonet.core.errors import OrthonetError, import_extra
from orthonet.core.files import PathLike, check_writable, write_atomically
from orthonet.core.functions import public
from orthonet.core.notes import Choice, Note, joined, named, say, warning
from orthonet.core.progress import Progress, silent
from orthonet.core.settings import listed
from orthonet.core.wording import counted, examples, left_out

__all__ = [
    "Choice", "Note", "OrthonetError", "PathLike", "Progress", "check_writable", "counted",
    "examples", "import_extra", "joined", "left_out", "listed", "named", "public", "say", "silent",
    "warning", "write_atomically",
]  # fmt: skip
