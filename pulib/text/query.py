"""Find a user's words in normalised text."""

import re
from collections.abc import Iterable

from pulib.errors import InputError
from pulib.text.japanese import JAPANESE
from pulib.text.normalize import normalize

# A letter or digit of a script that puts spaces between its words.
_SPACED = rf"[^\W_{JAPANESE}]"


def query_pattern(phrases: Iterable[str]) -> re.Pattern[str]:
    """Matches any of the phrases: anywhere in Japanese, and elsewhere as whole words.

    >>> query_pattern(["ＡＩ", "C++", "台風"]).findall("rain, c++17, 生成aiと大型台風")
    ['c++', 'ai', '台風']
    """
    return re.compile("|".join(_literal(normalize(phrase)) for phrase in phrases))


def _literal(phrase: str) -> str:
    if not phrase:
        raise InputError("A --query is empty. Give a word.")
    text = re.escape(phrase)
    # Looking behind from the end lets the search skip ahead to the phrase's first character.
    before = f"(?<!{_SPACED}{text})" if re.match(_SPACED, phrase[0]) else ""
    after = f"(?!{_SPACED})" if re.match(_SPACED, phrase[-1]) else ""
    return text + before + after
