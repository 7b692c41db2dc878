import pytest

from orthonet.core.errors import OrthonetError
from orthonet.core.store import Store


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "damaged"), ("{}", "damaged"), ("[1]", "damaged"), ('{"format_version": 9}', "newer")],
)
def test_a_file_that_cannot_be_trusted_is_named(tmp_path, content, message):
    (tmp_path / "key.json").write_text(content)
    with pytest.raises(OrthonetError, match=rf"key\.json .*{message}"):
        Store(tmp_path).read("key")
