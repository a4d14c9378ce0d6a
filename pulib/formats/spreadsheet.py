"""Write cells that a spreadsheet shows as they are, and never takes for a formula or a date."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from pulib.formats.columns import fold

SUFFIXES = (".xlsx", ".csv")
MOST_CHARACTERS = 32_000  # Excel's cells hold 32,767 UTF-16 units.

Cell = str | int | float | None

_CUT = " …"
_ILLEGAL = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_LIKE_A_FORMULA = re.compile(r"['\t\n]|\s*[-=+@－＝＋＠]")
_PLAIN_NUMBER = re.compile("0|[1-9][0-9]{0,10}")
# What Excel may take for a number, a date, a time or a truth value.
_LIKE_A_VALUE = re.compile(
    r"(?:[mtshr](?=\d+[./-]))?(?:[\d\We年月日時分秒令和平成昭]|[ap]m|true|false"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+){1,40}+",
    re.IGNORECASE,
)


def kept_headers(kept: Sequence[str], taken: Iterable[str]) -> list[str]:
    """Names for the kept columns, that no reader can confuse with the sheet's own.

    >>> kept_headers(["month", "Text", "kept_text"], ["id", "text"])
    ['month', 'kept_Text', 'kept_kept_text']
    """
    used, headers = set(map(fold, taken)), []
    for name in kept:
        while fold(name) in used:
            name = f"kept_{name}"
        used.add(fold(name))
        headers.append(name)
    return headers


def fit(text: str) -> str:
    """As much of a text as a cell can hold."""
    legal = _ILLEGAL.sub(" ", text.replace("\r\n", "\n"))
    units = legal.encode("utf-16-le")
    if len(units) <= 2 * MOST_CHARACTERS:
        return legal
    return units[: 2 * MOST_CHARACTERS].decode("utf-16-le", "ignore") + _CUT


def is_cut(cell: Cell) -> bool:
    """Did `fit` have to shorten it?"""
    ends_so = isinstance(cell, str) and cell.endswith(_CUT)
    return ends_so and len(str(cell).encode("utf-16-le")) > 2 * MOST_CHARACTERS


def write_csv(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    # Without the byte order mark, Excel would take the file for the system's own encoding.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(
            [as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )


def as_text(cell: str) -> str:
    """CSV has no types, so only an apostrophe keeps a spreadsheet from interpreting a cell.

    >>> print(*map(as_text, ["=1+1", "007", "1e5", "MAR1", "42", "article-7"]))
    '=1+1 '007 '1e5 'MAR1 42 article-7
    """
    is_value = _LIKE_A_VALUE.fullmatch(cell) or cell.isdigit()
    at_risk = _LIKE_A_FORMULA.match(cell) or (is_value and not _PLAIN_NUMBER.fullmatch(cell))
    return f"'{cell}" if at_risk else cell
