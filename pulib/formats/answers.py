"""Yes and no, as people type them."""

import unicodedata

_YES = ("y", "yes", "t", "true", "1", "1.0", "○", "〇", "◯", "⭕", "はい")
_NO = ("n", "no", "f", "false", "0", "0.0", "×", "✕", "✖", "✗", "❌", "いいえ")
_ANSWERS = {"": None} | dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
_EMOJI_STYLE = "\ufe0f"
_UNSURE = {
    *("maybe", "skip", "skipped", "unsure", "not sure", "unknown", "n/a", "-", "ー", "−", "―", "—"),
    *("△", "▲", "❓", "❔", "不明", "保留", "スキップ", "たぶん", "多分", "微妙", "パス"),
    *("わからない", "分からない", "どちらともいえない", "どちらとも言えない"),
}


def parse_answer(value: str | None) -> bool | None:
    """A blank is no answer. "x" is refused: it ticks a box in English and means no in Japanese.

    >>> [parse_answer(value) for value in ("Ｙｅｓ", "×", " ")]
    [True, False, None]
    """
    typed = _folded(value)
    if typed not in _ANSWERS:
        raise ValueError(f"{value!r} is neither yes nor no. Write y or n, 1 or 0, or ○ or ×.")
    return _ANSWERS[typed]


def parse_sheet_answer(value: str | None) -> bool | None:
    """A reader may also be unsure, which is no answer.

    >>> [parse_sheet_answer(value) for value in ("？", "Maybe", "△", "y")]
    [None, None, None, True]
    """
    typed = _folded(value)
    return None if typed in _UNSURE or not typed.strip("?") else parse_answer(value)


def _folded(value: str | None) -> str:
    return unicodedata.normalize("NFKC", value or "").strip().rstrip(_EMOJI_STYLE).casefold()
