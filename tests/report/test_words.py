import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pulib.report import words


def marks(text, *terms):
    return re.findall("<mark>(.*?)</mark>", words.snippet(text, terms))


@pytest.mark.parametrize(
    ("text", "terms", "expected"),
    [
        ("Star, STAR and ｓｔａｒ", ["star"], ["Star", "STAR", "ｓｔａｒ"]),
        ("starts a superstar", ["star", "a"], ["a"]),
        ("新型ＡＩの2024年と12024", ["ai", "2024"], ["ＡＩ", "2024"]),
        ("ｶﾞｲﾄﾞを読む", ["ガイド"], ["ｶﾞｲﾄﾞ"]),
        ("ｶﾞｲﾄﾞ", ["カ"], []),
        ("㈱の㌔数", ["キロ"], ["㌔"]),
        ("un e\u0301te\u0301 chaud", ["été"], ["e\u0301te\u0301"]),
        ("ΟΔΟΣ", ["οδος"], ["ΟΔΟΣ"]),
        ("天気予報です", ["天気", "気予報"], ["天気予報"]),
        ("c++ or cxx", ["c++", "c.."], ["c++"]),
        ("R&D <b>", ["amp", "lt", "mark", "bdi", ""], []),
    ],
)
def test_clue_words_are_marked_as_they_were_written(text, terms, expected):
    assert marks(text, *terms) == expected


@pytest.mark.parametrize(("text", "tagged"), [("直", True), ("ｱ", True), ("comet", False)])
def test_japanese_is_tagged(text, tagged):
    assert ('lang="ja"' in words.text(text)) == tagged


def test_what_cannot_be_written_becomes_a_space():
    assert words.text("a\0b\udc80c") == "<bdi>a b c</bdi>"


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(st.characters(exclude_categories=["Cc", "Cs"]) | st.sampled_from("<>&\"'{}ｶﾞ")))
def test_marking_leaves_the_text_as_it_was(text):
    inner = re.sub("</?(bdi|mark)[^>]*>", "", words.snippet(text, [text[:2], text[-1:]]))
    assert not set(inner) & set("<>\"'")
    assert html.unescape(inner) == text
