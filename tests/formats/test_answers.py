import pytest

from pulib.formats import parse_answer


@pytest.mark.parametrize("typed", ["y", "YES", " True ", "1", "1.0", "１", "Ｙ", *"○〇◯", "はい"])
def test_yes(typed):
    assert parse_answer(typed) is True


@pytest.mark.parametrize(
    "typed", ["N", "no", "FALSE", "0", "0.0", "ｎｏ", "×", "✖\ufe0f", "いいえ"]
)
def test_no(typed):
    assert parse_answer(typed) is False


@pytest.mark.parametrize("typed", [None, "", " \u3000"])
def test_blank(typed):
    assert parse_answer(typed) is None


@pytest.mark.parametrize("typed", ["maybe", "2", "0.5", "x", "△"])
def test_anything_else_is_refused(typed):
    with pytest.raises(ValueError, match="neither yes nor no"):
        parse_answer(typed)
