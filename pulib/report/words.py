"""Users' text as HTML: escaped, tagged with its language, and with its clue words marked."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby

from markupsafe import Markup

from pulib.text.japanese import JAPANESE

_JAPANESE = re.compile(f"[{JAPANESE}]")
_LETTER = re.compile(rf"[^\W\d_{JAPANESE}]")  # Of a script that puts spaces between its words.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff]")
_HALF_WIDTH_VOICING = "ﾞﾟ"


def text(value: object) -> Markup:
    """Isolated, so that right-to-left text cannot reorder the figures around it.

    >>> print(text("<直>"))
    <bdi lang="ja">&lt;直&gt;</bdi>
    """
    return snippet(str(value), ())


def message(value: str) -> Markup:
    """A warning, whose commands stand in backticks.

    >>> print(message("Try `pulib review`."))
    <bdi>Try <code>pulib review</code>.</bdi>
    """
    return Markup(re.sub("`(pulib [a-z0-9 -]+)`", r"<code>\1</code>", str(text(value))))


def snippet(value: str, terms: Iterable[str]) -> Markup:
    """
    >>> print(snippet("A Star starts", ["star"]))
    <bdi>A <mark>Star</mark> starts</bdi>
    """
    value = _UNPRINTABLE.sub(" ", value)
    # Without the tag, a browser may draw kanji in their Chinese forms.
    tag = Markup('<bdi lang="ja">' if _JAPANESE.search(value) else "<bdi>")
    return tag + (_marked(value, terms) if terms else value) + Markup("</bdi>")


def _marked(value: str, terms: Iterable[str]) -> Markup:
    letters = _letters(value)
    folded = [unicodedata.normalize("NFKC", letter).casefold() for letter in letters]
    origins = [index for index, letter in enumerate(folded) for _ in letter]
    searched = "".join(folded)
    clues = {origins[place] for term in terms for place in _places(term.casefold(), searched)}
    runs = groupby(enumerate(letters), lambda each: each[0] in clues)
    return Markup().join(
        Markup("<mark>{}</mark>" if is_clue else "{}").format("".join(each for _, each in run))
        for is_clue, run in runs
    )


def _letters(value: str) -> list[str]:
    """Each character with the marks that follow it, as NFKC would join them."""
    letters: list[str] = []
    for character in value:
        if letters and (unicodedata.combining(character) or character in _HALF_WIDTH_VOICING):
            letters[-1] += character
        else:
            letters.append(character)
    return letters


def _places(term: str, folded: str) -> Iterator[int]:
    """The positions that the term covers, except inside a longer word or number."""
    start = folded.find(term) if term else -1
    while start >= 0:
        end = start + len(term)
        if not (_joined(folded, start) or _joined(folded, end)):
            yield from range(start, end)
        start = folded.find(term, start + 1)


def _joined(folded: str, gap: int) -> bool:
    pair = folded[max(gap - 1, 0) : gap + 1]
    return len(pair) == 2 and (pair.isdigit() or all(map(_LETTER.match, pair)))
