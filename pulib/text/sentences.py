"""Find the sentences of Japanese and English prose, as papers are typed."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from pulib.text.cleaning import ALL_STEPS, Cleaning, Step
from pulib.text.japanese import IN_SENTENCES

Span = tuple[int, int]

_LATIN = "A-Za-zＡ-Ｚａ-ｚ"
_BRACKETS = ("「」", "『』", "（）", "()", "“”")
_LONGEST_ASIDE = 200  # Past this, a bracket is taken to be unclosed.
_ABBREVIATIONS = (
    "al approx ca cf ch co dr eg eq eqn eqs fig figs FIG ie inc incl jr ltd mr mrs pp prof ref "
    "refs resp sec sect sp spp viz vol vs"
)
_MORE_ABBREVIATIONS = (
    "St Mt Ms Drs Messrs Sr Gen Gov Sen Rep Rev Capt Col Lt Sgt Corp Bros Dept Univ Ave Jan Feb "
    "Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Nos N° Tab Suppl Chap Thm Phys Lett Proc Natl Acad "
    "Sci Chem Biol Appl Conf Int subsp"
)
_LEADING_IN = "cf eg ie viz vs dr mr mrs ms prof"  # No sentence ends with these.
_STARTERS = (
    "However Moreover Furthermore Nevertheless Therefore Thus Hence Yet But Although Though While "
    "Whereas Because Since Despite Unfortunately Additionally Finally Recently Here There The This "
    "That These Those It Its They Their We Our He She In On At For From With By To As If When What "
    "Why How Which Who Did Does Is Are Many Most Some Such Several Few Little Both Each All Only "
    "After Among Using Based Results"
)
_LABELLED = "vitamin hepatitis influenza type group class phase grade appendix protein"


def _not_after(words: str) -> str:
    """Look-behinds for a stop that follows none of the words. Each must have one width."""
    by_length = groupby(sorted(f"{words} {words.title()}".split(), key=len), len)
    return "".join(rf"(?<!(?<![A-Za-z])(?:{'|'.join(same)}).)" for _, same in by_length)


_OPENERS, _CLOSERS = map("".join, zip(*_BRACKETS, strict=True))
_ASIDE = "|".join(
    rf"(?<=[{opener}])[^{opener}{closer}]{{0,{_LONGEST_ASIDE}}}+[{closer}]"
    for opener, closer in map(tuple, _BRACKETS)
)
_STARTER = (
    rf"""(?: (?:{"|".join(_STARTERS.split())}) ,?\s (?!et\ al|and\ [A-Z]|\(\d) | A\ [a-z] )"""
)
_HEADING = r"(?:[A-Z][A-Z /&]{2,30}|[A-Z][a-z]{2,15}(?:\ [A-Za-z]{2,15}){0,2}):\s"
_NUMBERS = r"\d{1,3}(?:[,–-]\ ?\d{1,3}){0,20}"
_CITED = rf"(?:\[{_NUMBERS}\][,–-]?){{1,20}}"
_LABEL = "|".join(rf"(?<=(?i:{word})\ [A-Z].)" for word in _LABELLED.split())
_MORE_ENDS = rf"""
      (?<=[.!?]) (?<!\d.) {_not_after(_ABBREVIATIONS)} {_not_after(_MORE_ABBREVIATIONS)}
      (?: {_CITED} (?=\s*[A-Z]|\s+\d)                        # A citation follows the stop.
        | (?: (?<=[a-z]{{3}}.) | (?<=[A-Z]{{2}}.) | (?<=[)%].) )
          (?: {_NUMBERS} | \({_NUMBERS}\) | [⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,˒⁻–-]{{0,40}} ) (?=\s+[A-Z]) )
    | (?<=\d\.) {_CITED} (?=\s*[A-Z])
    | (?<=[。．]) {_CITED} (?![ ,，、ではのにがもとやらを])
    | (?<=[a-z\d)%\]][.?]) (?={_HEADING}|{_STARTER})         # The space was lost.
    | (?<=\n) (?=[A-Z][A-Z ]{{3,30}}:\s)
    | (?<=\.) (?=\s+(?:{_STARTER}|[A-Z]{{4,30}}:\s))          # An abbreviation may end one,
      (?<=[A-Za-z].) (?<!^..) (?<![\n(]..) (?<![.:]\ ..) {_not_after(_LEADING_IN)}
      (?<!e\.g.) (?<!i\.e.)
    | (?<=\.) (?=\s+[A-Z][a-z]) (?: (?<=\d\ [A-Z].) | (?<=°[CF].) | {_LABEL} )  # and a unit.
    | (?<=\d\.) (?<![^\d.]0.) (?=\ \d[\d,.]*%?\ [a-z])         # A number starts the next.
    | (?<=[{IN_SENTENCES}][{_LATIN}][.．]) (?=\s*[ぁ-ん一-鿿])
    |"""
_FEWER_ENDS = rf"{_not_after(_MORE_ABBREVIATIONS)} (?<!\w\ \.\ \.\ \.) (?!\ \.)"


@cache
def _marks(cleaning: Cleaning) -> re.Pattern[str]:
    """One leading set of characters lets the engine skip everything else at memory speed."""
    more, fewer = (_MORE_ENDS, _FEWER_ENDS) if Step.SENTENCE_ENDS in cleaning else ("", "")
    return re.compile(
        rf"""[。｡.．!?！？\n{_OPENERS}](?:
            (?:{_ASIDE}) (?P<quoted> (?<=[.!?。].) (?=\s+[A-Z]) )?  # No stop in brackets ends one.
          | (?P<end> {more}
                (?<=[。｡])
              | (?<=[{IN_SENTENCES}][.．])
              | (?<=[.．])
                (?: (?<!(?<![{_LATIN}\d'’-])[{_LATIN}].)            # No initial, "e.g." or "U.S.",
                  | (?<=[ ][a-uw-z].) (?=\s+[A-Z][a-z]) )           # though a variable may end one.
                {_not_after(_ABBREVIATIONS)} {fewer}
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


def find_sentences(text: str, cleaning: Cleaning = ALL_STEPS) -> list[Span]:
    """Each sentence's start and end. Only white space lies outside them.

    >>> text = "精度は0．5だ．「遅い。」と言う。 See Lee et al. (2020)."
    >>> [text[start:end] for start, end in find_sentences(text)]
    ['精度は0．5だ．', '「遅い。」と言う。', 'See Lee et al. (2020).']
    """
    spans = []
    for start, end in _pieces(text, _marks(cleaning)):
        piece = text[start:end].lstrip()
        if piece:
            start = end - len(piece)
            spans.append((start, start + len(piece.rstrip())))
    return spans


def _pieces(text: str, marks: re.Pattern[str]) -> Iterator[Span]:
    """Cut at each end. What has no letter, such as "1." or a footnote's mark, joins a neighbour."""
    start = 0
    letter = _LETTER.search(text)
    for mark in marks.finditer(text):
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
