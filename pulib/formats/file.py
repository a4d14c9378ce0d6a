"""Open one file as text: unpacked, strictly decoded, and with its failures put into words."""

from dataclasses import dataclass
from pathlib import Path

BYTE_ORDER_MARK = "\ufeff"
_USUAL_ENCODINGS = {
    "utf-8": "",
    "cp932": " (Japanese Windows and Excel)",
    "euc-jp": "",
    "utf-16": " (Excel's Unicode Text)",
    "cp1252": " (Western Windows and Excel)",
}


@dataclass(frozen=True)
class FileOptions:
    """How to read the files of one input."""

    encoding: str = "utf-8"
    delimiter: str | None = None
    sheet: str | None = None
    flag_prefix: str = "--"
    """Messages name an option to try as this prefix and then the field's name."""


@dataclass(frozen=True)
class File:
    """One file of an input."""

    path: Path
    name: str
    """What messages call it."""
    relative: str
    """Its path within the input, with forward slashes."""
    options: FileOptions
