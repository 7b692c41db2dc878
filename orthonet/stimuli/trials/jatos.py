"""The page as a study that JATOS imports.

JATOS's ``ImportExportService`` takes a zip archive with one ``.jas`` file, which describes the
study in version 3 of its format, and one folder, which becomes the study's assets.
"""

import hashlib
import io
import json
import uuid
import zipfile

from orthonet.stimuli.trials.files import PAGE
from orthonet.version import __version__


def study_archive(page: str, task: str) -> bytes:
    """The same page gives the same bytes. Any other is another study, and replaces none."""
    digest = hashlib.sha256(page.encode()).hexdigest()
    folder = f"orthonet_{digest[:12]}"
    component = {
        "uuid": _uuid(digest, "component"),
        "title": "Experiment",
        "htmlFilePath": PAGE,
        # Without this, JATOS ends the study of anyone who reloads the page.
        "reloadable": True,
        "active": True,
    }
    study = {
        "uuid": _uuid(digest, "study"),
        # JATOS refuses a title that looks like HTML, so none of the user's text goes in it.
        "title": f"{task.replace('-', ' ').capitalize()} {digest[:6]}",
        "description": f"Made by orthonet {__version__}.",
        "dirName": folder,
        "groupStudy": False,
        "linearStudy": False,
        # A link for one use then opens again, until the study's only component is finished.
        "allowPreview": True,
        "componentList": [component],
        # JATOS adds its default batch.
        "batchList": [],
    }
    members = {
        f"{folder}.jas": json.dumps({"version": "3", "data": study}, indent=1),
        f"{folder}/{PAGE}": page,
    }
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, text in members.items():
            # A ZipInfo of its own has a fixed date.
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            writer.writestr(member, text, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def _uuid(digest: str, part: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{digest} {part}"))
