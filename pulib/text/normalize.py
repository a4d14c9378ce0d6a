"""Make equal texts equal: NFKC, lower case, and single spaces for all that is not print."""

import re
import sys
import unicodedata
from collections.abc import Callable
from functools import cache

import numpy as np

# Unicode's first two planes hold every control character, mark and symbol that matters here.
_TABULATED = 0x20000
_INVISIBLE = "\u00ad\u200b\u2060\ufeff"
_SPACES = re.compile("  +")
_OFTEN_EXPANDS = re.compile("[\u2025-\u217f\u2469-\u24b5\u3200-\u33ff\ufb00-\ufb06]")  # …, ℃, ㈱, ﬁ
_CLAUSE = re.compile("[^ 、。]*[ 、。]?")  # Nothing composes with these three.


def normalize(text: str) -> str:
    """
    >>> normalize(" ＡＩ２０２４\\0ｶﾞｲﾄﾞ\\r\\n")
    'ai2024 ガイド'
    """
    text = _translate(text, _fold)
    # NFKC is slow on Japanese unless its quick check passes, which after folding it mostly does.
    if not unicodedata.is_normalized("NFKC", text):
        text = _OFTEN_EXPANDS.sub(lambda symbol: unicodedata.normalize("NFKC", symbol[0]), text)
        if not unicodedata.is_normalized("NFKC", text):
            text = "".join([unicodedata.normalize("NFKC", each) for each in _CLAUSE.findall(text)])
    return (_SPACES.sub(" ", text) if "  " in text else text).lower().strip()


def keep_words(text: str) -> str:
    """Blank out all but letters, digits and their marks.

    >>> keep_words("l'été, 2024!").split()
    ['l', 'été', '2024']
    """
    return _translate(text, _blank_unless_word)


def _fold(character: str) -> str:
    if (
        character.isspace()
        or character in _INVISIBLE
        or unicodedata.category(character) in ("Cc", "Cs")
    ):
        return " "
    folded = unicodedata.normalize("NFKC", character)
    return folded if len(folded) == 1 else character


def _blank_unless_word(character: str) -> str:
    return character if unicodedata.category(character)[0] in "LNM" else " "


@cache
def _table(replace: Callable[[str], str]) -> np.ndarray:
    table = np.arange(sys.maxunicode + 1, dtype="<u4")
    table[:_TABULATED] = [ord(replace(chr(code))) for code in range(_TABULATED)]
    return table


@cache
def _ascii_table(replace: Callable[[str], str]) -> bytes:
    return "".join(replace(chr(code)) for code in range(128)).encode().ljust(256)


def _translate(text: str, replace: Callable[[str], str]) -> str:
    """`str.translate`, at a tenth of its cost."""
    if text.isascii():
        return text.encode().translate(_ascii_table(replace)).decode()
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    return _table(replace).take(codes).tobytes().decode("utf-32-le")
