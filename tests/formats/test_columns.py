import pytest

from pulib.errors import InputError
from pulib.formats import MissingColumn, match_column


@pytest.mark.parametrize(
    ("wanted", "found", "expected"),
    [
        ("text", ["Text", "text"], "text"),
        ("text", ["id", " TEXT\u00a0"], " TEXT\u00a0"),
        ("本文(全)", ["本文　（全）"], "本文　（全）"),
        ("text", ["texts", "context"], None),
    ],
)
def test_match(wanted, found, expected):
    assert match_column(wanted, found, "a.csv") == expected


@pytest.mark.parametrize("found", [["Text", "TEXT"], ["text", "text"]])
def test_two_candidates_are_refused(found):
    with pytest.raises(InputError, match=r"a\.csv has 2 columns that could be 'text'"):
        match_column("text", found, "a.csv")


def test_missing_column_lists_those_found_but_not_whole_documents():
    message = str(MissingColumn("text", ["id", "本文", "長" * 5000], "a.csv"))
    assert message.startswith("a.csv has no column 'text'. Its columns are: 'id', '本文', '長")
    assert len(message) < 300
