import json
from pathlib import Path

import pytest

from pulib.errors import InputError
from pulib.record.base import RunHeader
from pulib.record.scores import ScoresResult
from pulib.record.tokens import TokenizeResult

STORED = Path(__file__).parents[1] / "stored" / "format-1"
LATER = {"format": 9, "pulib": "9.0", "command": "new", "run_id": "0", "files": [], "inputs": 7}


@pytest.mark.parametrize(
    ("name", "kind"),
    [("auto", ScoresResult), ("hard-soft", ScoresResult), ("tokens", TokenizeResult)],
)
def test_a_stored_record_is_read_and_written_whole(name, kind):
    content = (STORED / name / "run.json").read_bytes()
    written = RunHeader.parse(content).record(kind, name).to_json()
    expected = json.loads(content)
    for topic in expected.get("topics", {}).values():
        del topic["example_rows"]  # Nothing reads or writes it.
    # As text, so that 1 is not 1.0.
    assert json.dumps(json.loads(written), sort_keys=True) == json.dumps(expected, sort_keys=True)


def test_a_later_format_is_recognised_but_not_read():
    header = RunHeader.parse(json.dumps(LATER).encode())
    assert header.files == []
    with pytest.raises(InputError, match=r"OUT.*pulib 9\.0 wrote it.*upgrade pulib"):
        header.record(ScoresResult, "OUT")


@pytest.mark.parametrize("content", [b"", b"\xff", b"[]", b'{"run_id": "0", "files": []}'])
def test_another_programs_file_is_not_ours(content):
    assert RunHeader.parse(content) is None
