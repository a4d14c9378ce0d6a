"""The parts of a SQL condition: enough of them to rule out a partition before it is listed."""

import re
from collections.abc import Callable, Iterator

_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|\w+|\S""")
# With these, a word may not be what it seems, so the condition is never taken apart.
_OPAQUE = re.compile(r"\\|--|/\*")
_DEPTH = {"(": 1, "[": 1, "case": 1, ")": -1, "]": -1, "end": -1}


def mentions(condition: str | None, column: str) -> bool:
    """
    >>> mentions("year(DT) > 1", "dt"), mentions("width > 1", "dt")
    (True, False)
    """
    name = re.escape(column.replace("`", "``"))
    return re.search(rf"(?<!\w){name}(?!\w)", condition or "", re.IGNORECASE) is not None


def loosened(condition: str, is_known: Callable[[str], bool]) -> str | None:
    """A condition made of known parts only, that holds wherever this one does. None if none is.

    >>> loosened("dt = 1 AND x = 2 OR dt = 3", lambda part: "x" not in part)
    '((dt = 1)) OR (dt = 3)'
    """
    if is_known(condition):
        return condition
    if _OPAQUE.search(condition):
        return None
    for word, needed in (("OR", all), ("AND", any)):
        if len(parts := list(_split(condition, word.lower()))) > 1:
            kept = [loosened(part, is_known) for part in parts]
            return f" {word} ".join(f"({each})" for each in kept if each) if needed(kept) else None
    outermost = [token[0] for token in _outermost(condition)]
    return loosened(condition.strip()[1:-1], is_known) if outermost == ["("] else None


def _split(condition: str, word: str) -> Iterator[str]:
    start, in_between = 0, False
    for token in _outermost(condition):
        text = token[0].lower()
        if text == word and not in_between:
            yield condition[start : token.start()].strip()
            start = token.end()
        in_between = text == "between" or (in_between and text != "and")
    yield condition[start:].strip()


def _outermost(condition: str) -> list[re.Match[str]]:
    """The tokens outside brackets and CASE, and those that open them. Empty unless they pair."""
    tokens, depth = [], 0
    for token in _TOKEN.finditer(condition):
        tokens += [token] * (depth == 0)
        depth += _DEPTH.get(token[0].lower(), 0)
        if depth < 0:  # A column named `end`.
            return []
    return [] if depth else tokens
