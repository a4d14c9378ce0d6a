import pytest

from pulib.errors import InputError
from pulib.text.normalize import normalize
from pulib.text.query import query_pattern


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("star", "A Star.", True),
        ("star", "start a lodestar", False),
        ("café", "cafés", False),
        ("ｻｯｶｰ", "女子サッカー部", True),
        ("AI", "生成ＡＩの話", True),
        ("black hole", "a black\n  hole", True),
        ("a.c", "abc", False),
        (".*", "anything", False),
        ("50%' or (", "up 50%' OR (so)", True),
    ],
)
def test_a_phrase_is_plain_normalised_text(phrase, text, found):
    assert bool(query_pattern([phrase]).search(normalize(text))) == found


def test_a_blank_phrase_is_refused():
    with pytest.raises(InputError, match="empty"):
        query_pattern(["star", "　"])
