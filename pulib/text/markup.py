"""The text that a reader sees in a web page, or in a fragment of HTML or XML."""

import html
import re
from html.entities import html5
from itertools import accumulate
from typing import Any

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import HTMLTree

from pulib.text.typesetting import mend


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


# HTML's and JATS's. Any other element parts its text from its neighbours'.
_INLINE = _names(
    "a abbr b bdi big cite code del em font i ins kbd mark nobr q rb ruby s small span strike "
    "strong sub sup time tt u var wbr bold ext-link inf inline-formula italic math mi mn mo "
    "monospace mrow msub msup mtext named-content sc scp styled-content underline xref"
)
_OFTEN_UNCLOSED = _names(
    "blockquote body br dd div dt h1 h2 h3 hr html img input li link meta ol p source table td th "
    "tr ul wbr"
)
_NAME = r"[A-Za-z][\w.:-]*+"
_VALUE = r"""(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++)"""
_TAG = re.compile(rf"<(/?)({_NAME})((?:\s*+{_NAME}(?:\s*+=\s*+{_VALUE})?+)*+)\s*+/?>")
_END_TAG = re.compile(rf"</({_NAME})\s*>")
# <BR> and <P> after a space are tickers, and "the <p> tag" is prose.
_LONE_TAG = re.compile(
    r"""<(?: (?:br|BR|hr|HR)\ ?/> | br>(?!\ (?:tag|element))
           | (?<=[^\sA-Z]<)(?:BR|P)> | (?<!\w\ <)p>
           | (?i: img\s[^<>]*?src= | a\ href= | (?:div|p|span)\ (?:class|style|id)=
                | !doctype\ html | html(?<!\w\ <html)[\ >] | !\[CDATA\[ ) )""",
    re.VERBOSE,
)
_UNSEEN = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style|rt|rp)\b[^<>]*+>.*?(?:</(?:\1|ruby)\s*>|\Z)"
    r"|[?!](?:xml|doctype)[^<>]*+>|!\[CDATA\[)",
    re.DOTALL | re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|([A-Za-z][A-Za-z0-9]{1,31}));")
_BREAKS = re.compile(r"\0[\0\s]*+")
_PAGE = re.compile(r"<(?:!doctype html|(?:html|head|body|nav|main|aside|footer)[\s>])", re.I)
_RUBY = re.compile(r"<(?:(r[tp])\b[^<>]*+>[^<]*+(?:</\1>)?|/?(?:ruby|rb)\b[^<>]*+>)", re.I)
_NESTING = re.compile(r"<(/?)(?:div|section|table|ul|ol|span|font|b|blockquote)\b", re.IGNORECASE)
_TITLE_PARTS = re.compile(r" [-|–—:·»] |[|｜]")
_FURNITURE = ["nav", "footer", "aside", "select", "button"]
_DEEPEST = 500  # The parser's time is quadratic in a page's depth.
_THIN = 200  # Characters. Main text that is shorter may be a wrong guess.


def strip_markup(text: str) -> str:
    """Text that merely holds < or & comes back as it is.

    >>> strip_markup("<p>H<sub>2</sub>O &amp; salt</p><p>p<0.05</p>")
    'H2O & salt\\n\\np<0.05'
    >>> strip_markup("AT&T <T> wrote to <ann@example.org> that a<b and c>d.")
    'AT&T <T> wrote to <ann@example.org> that a<b and c>d.'
    """
    if "<" in text and _has_tags(text):
        return _without_tags(text)
    if "&" not in text:
        return text
    text = _unescape(text)
    return _without_tags(text) if "<" in text and _has_tags(text) else text  # Feeds escape HTML.


def _has_tags(text: str) -> bool:
    if _LONE_TAG.search(text):
        return True
    end = _END_TAG.search(text)
    return bool(end and (f"<{end[1]}" in text or end[1].lower() in _OFTEN_UNCLOSED))


def _without_tags(text: str) -> str:
    page = _PAGE.search(text)
    if not page or "</sec>" in text or _is_too_deep(text):  # JATS has a <body> too.
        return _fragment(text)
    # A title from another column may stand before the page.
    start = text.index("<")
    return f"{_unescape(text[:start]).strip()}\n\n{_page(text[start:])}".strip()


def _fragment(text: str) -> str:
    """A parser would also eat "x<y", addresses in brackets, and the text's own line breaks."""
    text = _UNSEEN.sub("", text).replace("]]>", "")
    closed = {name.lower() for name in _END_TAG.findall(text)}

    def replace(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        is_bare = name in closed or (name in _OFTEN_UNCLOSED and not tag[3])
        if not (is_bare or "=" in tag[3] or tag[0].endswith("/>")):
            return tag[0]
        return "" if name.rpartition(":")[2] in _INLINE else "\0"

    blocks = _BREAKS.split(_TAG.sub(replace, text))
    return _unescape("\n\n".join(block.rstrip() for block in blocks)).strip()


def _page(source: str) -> str:
    # The extractor drops the words under a ruby, and makes a space of a wrap inside a word.
    tree = HTMLTree.parse(mend(_RUBY.sub("", source)))
    text = _extract(tree, main_content=True, comments=False)
    if len(text) < _THIN:
        prose = _extract(tree, skip_elements=[*_FURNITURE, "a"])
        if not text or len(prose) > len(text) + _THIN:
            text = _extract(tree, skip_elements=_FURNITURE)
    headline = max(_TITLE_PARTS.split(" ".join((tree.title or "").split())), key=len).strip()
    return text if headline in text else f"{headline}\n\n{text}"


def _extract(tree: HTMLTree, **options: Any) -> str:
    return extract_plain_text(tree, list_bullets=False, alt_texts=False, **options).strip()


def _is_too_deep(source: str) -> bool:
    if source.count("<") <= _DEEPEST:
        return False
    steps = [-1 if closes else 1 for closes in _NESTING.findall(source)]
    return max(accumulate(steps, initial=0)) > _DEEPEST


def _unescape(text: str) -> str:
    """Only whole entities: `html.unescape` alone makes "?a=1©=2" of a URL."""

    def replace(entity: re.Match[str]) -> str:
        is_known = not entity[1] or f"{entity[1]};" in html5
        return html.unescape(entity[0]) if is_known else entity[0]

    return _ENTITY.sub(replace, text)
