"""Which characters are Japanese. Each constant is the inside of a regular expression's [...].

Stored models depend on `SEGMENTED`, `IN_SENTENCES` and `SCRIPTS`, so those three never change.
"""

_MARKS = "\u3005-\u3040"  # 々, 〆, brackets and the like.
_KANA = "\u3041-\u30ff"
_HALF_WIDTH_KANA = "\uff66-\uff9f"
_KANJI = "\u3400-\u9fff\U00020000-\U0003ffff"
_COMPATIBILITY_KANJI = "\uf900-\ufaff"

JAPANESE = f"{_MARKS}{_KANA}{_HALF_WIDTH_KANA}{_KANJI}{_COMPATIBILITY_KANJI}"
"""All that is written with no spaces between its words."""

SEGMENTED = f"\u3040{_KANA}{_KANJI}"
"""One of these sends a normalised text to MeCab. A bracket or a mark alone does not."""

IN_SENTENCES = f"々{_KANA}{_HALF_WIDTH_KANA}{_KANJI}"
"""The letters, and no brackets, that stand beside a stop or a line break in text as it is typed."""

SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}"
"""For Arrow's expressions, on the terms of sentence models. It leaves out ー and ・."""
