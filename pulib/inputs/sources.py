"""Each path or table that a user names, as a DataFrame and the files behind it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from pulib import formats
from pulib.errors import InputError
from pulib.formats.columns import fold
from pulib.inputs.conditions import mentions
from pulib.inputs.parquet import quoted
from pulib.record.base import RunHeader
from pulib.record.tokens import TokenizeResult
from pulib.spark import private
from pulib.spark.failures import first_sentence
from pulib.spark.session import Session
from pulib.storage.listing import data_files
from pulib.storage.location import Entry, Location, parse_entries
from pulib.storage.paths import locate
from pulib.storage.publishing import listed_files, result_folder

ROW = "pulib_row"  # A name for each row that is the same on every run.


@dataclass(frozen=True)
class Request:
    required: Sequence[str]
    optional: Sequence[str]
    essential: Sequence[str]  # If one file has such a column, all must.
    options: formats.FileOptions
    scratch: Location


@dataclass(frozen=True)
class Rows:
    frame: DataFrame  # With the column ROW.
    columns: list[str]  # All that the source has, read or not.
    size: int | None  # In bytes, if known.
    widest: int = 0  # The bytes of the largest piece that cannot be split between tasks.
    has_rows: bool = True  # Before --where. False only where it is known that there are none.


class Source(ABC):
    name: str
    roots: list[Location]  # What no output may overlap.
    files: list[Entry] | None  # What is read, if that is known.
    skipped: list[str]
    definition: str | None = ""  # What else decides the rows, besides the files. None if unknown.

    @abstractmethod
    def read(self, request: Request) -> Rows: ...


class TableSource(Source):
    """A table or view of the catalog."""

    def __init__(self, session: Session, table: str, where: str | None) -> None:
        self.name, self.skipped = f"The table {table}", []
        try:
            frame = session.spark.table(table)
        except AnalysisException as error:
            raise InputError(f"Cannot read the table {table}: {first_sentence(error)}") from None
        self._frame = filtered(frame, where, self.name, frame.columns)
        self._whole, self._where = frame, where
        scanned, self.definition = (
            private.scanned_files(self._frame),
            private.definition(self._frame),
        )
        self.files = None if scanned is None else parse_entries(scanned)
        # A table's folder is the one above its partitions.
        folders = {re.sub(r"(/[^/]+=[^/]*)*/[^/]+$", "", entry.uri) for entry in self.files or []}
        self.roots = [locate(session, folder) for folder in sorted(folders)]

    def read(self, request: Request) -> Rows:
        # A table's rows have no lasting place, so their content names them.
        content = F.concat_ws(
            "\n", *(F.col(quoted(name)).cast("string") for name in self._frame.columns)
        )
        frame = self._frame.select("*", F.sha1(content).alias(ROW))
        sizes = [entry.size for entry in self.files or []]
        size = None if self.files is None else sum(sizes)
        is_empty = self._where and self._frame.isEmpty() and self._whole.isEmpty()
        return Rows(frame, self._frame.columns, size, max(sizes, default=0), not is_empty)


class StoreSource(Source):
    """A token store. `TokenStore` opens it, for the commands that need no text."""

    def __init__(self, location: Location, name: str, header: RunHeader) -> None:
        self.name, self.roots, self.skipped = name, [location], []
        self.files, self._header = data_files(result_folder(location, header)), header
        self.record = header.record(TokenizeResult, name)

    def listed(self, part: str) -> list[Location]:
        return listed_files(self.roots[0], self._header, part)

    def read(self, request: Request) -> Rows:
        raise InputError(
            f"{self.name} is a token store, but the text itself is needed here. "
            "Give the documents that it was made from."
        )


class EmptySource(Source):
    """A folder with no data in it, as a day with no documents leaves."""

    def __init__(self, location: Location, name: str) -> None:
        self.name, self.roots, self.files, self.skipped = name, [location], [], []

    def read(self, request: Request) -> Rows:
        return no_rows(self.roots[0].session, request)


def no_rows(session: Session, request: Request) -> Rows:
    """With no rows to show their types, the columns have none."""
    names = list({name.lower(): name for name in [*request.required, *request.optional]}.values())
    columns = [F.lit(None).alias(name) for name in [*names, ROW]]
    return Rows(session.spark.range(0).select(*columns), names, 0, has_rows=False)


def is_needed(column: str, request: Request, where: str | None) -> bool:
    return fold(column) in map(fold, [*request.required, *request.optional]) or mentions(
        where, column
    )


def filtered(frame: DataFrame, where: str | None, name: str, columns: Sequence[str]) -> DataFrame:
    try:
        return frame.where(where) if where else frame
    except AnalysisException as error:
        cause = first_sentence(error).partition(" Did you mean")[0]
        raise InputError(
            f"--where does not fit {name}: {cause} Its columns are: {', '.join(columns)}."
        ) from None
