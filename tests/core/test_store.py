import json

import pytest

from orthonet.core.errors import OrthonetError
from orthonet.core.notes import say, warning
from orthonet.core.store import Store


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "damaged"), ("{}", "damaged"), ("[1]", "damaged"), ('{"format_version": 9}', "newer")],
)
def test_a_file_that_cannot_be_trusted_is_named(tmp_path, content, message):
    (tmp_path / "key.json").write_text(content)
    with pytest.raises(OrthonetError, match=rf"key\.json .*{message}"):
        Store(tmp_path).read("key")


def test_a_note_keeps_its_level(tmp_path):
    notes = ["Warning: a user's text.", say("Study a: {}", warning("odd."))]
    Store(tmp_path).keep("key", None, {}, notes)
    _, found = Store(tmp_path).read("key")
    assert list(found) == notes and [note.level for note in found] == ["info", "warning"]


def test_a_file_with_no_levels(tmp_path):
    stored = {"format_version": 1, "results": {}, "notes": ["Routine.", "Warning: odd."]}
    (tmp_path / "key.json").write_text(json.dumps(stored))
    assert [note.level for note in Store(tmp_path).read("key")[1]] == ["info", "warning"]
