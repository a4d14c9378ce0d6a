"""Find the sentences of Japanese and English prose, as papers are typed."""

import re
from collections.abc import Iterator
from itertools import groupby

from pulib.text.japanese import IN_SENTENCES

Span = tuple[int, int]

_LATIN = "A-Za-zＡ-Ｚａ-ｚ"
_BRACKETS = ("「」", "『』", "（）", "()", "“”")
_LONGEST_ASIDE = 200  # Past this, a bracket is taken to be unclosed.
_ABBREVIATIONS = (
    "al approx ca cf ch co dr eg eq eqn eqs fig figs FIG ie inc incl jr ltd mr mrs pp prof ref "
    "refs resp sec sect sp spp viz vol vs"
)


def _not_after(words: str) -> str:
    """Look-behinds for a stop that follows none of the words. Each must have one width."""
    by_length = groupby(sorted(f"{words} {words.title()}".split(), key=len), len)
    return "".join(rf"(?<!(?<![A-Za-z])(?:{'|'.join(same)}).)" for _, same in by_length)


_OPENERS, _CLOSERS = map("".join, zip(*_BRACKETS, strict=True))
_ASIDE = "|".join(
    rf"(?<=[{opener}])[^{opener}{closer}]{{0,{_LONGEST_ASIDE}}}+[{closer}]"
    for opener, closer in map(tuple, _BRACKETS)
)
# One leading set of characters lets the engine skip everything else at memory speed.
_MARK = re.compile(
    rf"""[。｡.．!?！？\n{_OPENERS}](?:
        (?:{_ASIDE}) (?P<quoted> (?<=[.!?。].) (?=\s+[A-Z]) )?  # Stops in brackets end nothing.
      | (?P<end>
            (?<=[。｡])
          | (?<=[{IN_SENTENCES}][.．])
          | (?<=[.．])
            (?: (?<!(?<![{_LATIN}\d'’-])[{_LATIN}].)            # No initial, "e.g." or "U.S.",
              | (?<=[ ][a-uw-z].) (?=\s+[A-Z][a-z]) )           # though a variable may end one.
            {_not_after(_ABBREVIATIONS)}
            (?! (?<=\d.) \s?\d | (?<=No.) \s?\d )               # A decimal, or "No. 5"
            (?: (?<=．) | (?=\s*[{IN_SENTENCES}])
              | (?=["'’{_CLOSERS}]* \s+ [^\sa-z,;])
              | (?<=[a-z]{{5}}.) (?=\s)                         # Too long for an abbreviation.
              | (?<=[a-z]{{2}}.) (?=[A-Z][a-z]+[ ,]) )          # A PDF lost the space.
          | (?<=[!?！？]) (?! \s*[とっのをがはにや、，,a-z] )
            (?: (?<=[！？]) | (?<=[{IN_SENTENCES}].) | (?=["'’]*\s) )
          | (?<=\n) [^\S\n]*+ \n (?![^\S\n]*+[a-z])             # A blank line.
        ) (?: [。｡.．!?！？’」』”] | ["'] (?!\w) )*+
    )""",
    re.VERBOSE,
)
_LETTER = re.compile(r"[^\W\d_]")
_WRAP = re.compile(
    rf"(?<=[{IN_SENTENCES}])[ \r]*\n\s*(?=[{IN_SENTENCES}])|(?<=[a-z])-\r?\n[ \t]*(?=[a-z])"
)


def find_sentences(text: str) -> list[Span]:
    """Each sentence's start and end. Only white space lies outside them.

    >>> text = "精度は0．5だ．「遅い。」と言う。 See Lee et al. (2020)."
    >>> [text[start:end] for start, end in find_sentences(text)]
    ['精度は0．5だ．', '「遅い。」と言う。', 'See Lee et al. (2020).']
    """
    spans = []
    for start, end in _pieces(text):
        piece = text[start:end].lstrip()
        if piece:
            start = end - len(piece)
            spans.append((start, start + len(piece.rstrip())))
    return spans


def _pieces(text: str) -> Iterator[Span]:
    """Cut at each end. What has no letter, such as "1." or a footnote's mark, joins a neighbour."""
    start = 0
    letter = _LETTER.search(text)
    for mark in _MARK.finditer(text):
        if mark.lastgroup and letter and letter.start() < (end := mark.end()):
            letter = _LETTER.search(text, end)
            if letter:
                yield start, end
                start = end
    yield start, len(text)


def plain(sentence: str) -> str:
    """A sentence without its typesetting: no word cut by a line break, no stop, one kind of comma.

    >>> plain("だが，困\\n難だ．"), plain("It is ideo-\\nlogical.")
    ('だが、困難だ', 'It is ideological')
    """
    if "\n" in sentence:
        sentence = _WRAP.sub("", sentence)
    if not sentence.isascii():
        sentence = sentence.replace("，", "、").replace(",", "、")
    return sentence.rstrip().rstrip("。｡.．")
