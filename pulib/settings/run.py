"""Where a command reads and writes."""

import codecs
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, Field

from pulib.settings.base import Settings, Strings
from pulib.settings.learning import SeedSettings


@dataclass(frozen=True)
class Tabular:
    """Marks a setting that names tables of documents, and the setting that filters them."""

    where: str | None = None


@dataclass(frozen=True)
class Plain:
    """Marks a setting that names some other file or folder to be read."""

    built_in: tuple[str, ...] = ()  # Values that name no path.


def _known_encoding(name: str) -> str:
    try:
        b"a\0\0\0".decode(name, "replace")
    except (LookupError, UnicodeError):
        raise ValueError("try utf-8, cp932, euc-jp or utf-16") from None
    return codecs.lookup(name).name


def _distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple({name.lower(): name for name in names}.values())


Columns = Annotated[Strings, AfterValidator(_distinct)]
Encoding = Annotated[str, AfterValidator(_known_encoding)]


class OutputSettings(Settings):
    output: str
    """The folder to write."""

    overwrite: bool = False
    """Replace an earlier result in the output, once the new one is complete."""

    verbose: bool = False
    """Show Spark's own log, and the whole trace of a failure."""


class RunSettings(OutputSettings, SeedSettings):
    pass


class ColumnSettings(Settings):
    text_column: Columns = Field(("text",), min_length=1)
    """The column that holds the text. Repeat it to join a title and a body."""

    id_column: str | None = None
    """The column that identifies a row. Default: id, or generated ids if there is none."""

    encoding: Encoding = "utf-8"
    """Of CSV, JSON and text files: utf-8, cp932, euc-jp, utf-16 …"""

    delimiter: str | None = None
    """Of CSV files. Default: the one that the header uses. With none, a .txt is one document."""

    sheet: str | None = None
    """Of an Excel workbook. Default: the one that has the columns."""

    where: str | None = None
    """Read only the corpus's rows that meet this SQL condition, such as "dt = '2027-01-02'"."""

    allow_empty: bool = False
    """Publish an empty result when --where selects no row. Without it, that exits 3."""


class KeepSettings(ColumnSettings):
    keep: Columns = ()
    """A column to carry into the output."""

    snippets: bool = True
    """Quote the start of a few documents in the report and run.json."""


class InputSettings(ColumnSettings):
    input: Annotated[Strings, Tabular(where="where")] = Field(min_length=1)
    """The documents: a file, a folder, a pattern, or table:NAME."""
