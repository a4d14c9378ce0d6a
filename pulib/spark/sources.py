"""Each path or table that a user names, as a DataFrame and the files behind it."""

import re
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from pulib import formats
from pulib.errors import InputError
from pulib.formats.columns import fold
from pulib.spark.failures import first_sentence
from pulib.spark.locations import Entry, Location, literal, parse_entries
from pulib.spark.parquet import Footer, quoted
from pulib.spark.session import Session

ROW = "pulib_row"  # A name for each row that is the same on every run.
_WORD = re.compile(r"""'[^']*'|"[^"]*"|`([^`]+)`|([^\W\d]\w*)""")


@dataclass(frozen=True)
class Request:
    required: Sequence[str]
    optional: Sequence[str]
    options: formats.FileOptions
    scratch: Location


@dataclass(frozen=True)
class Rows:
    frame: DataFrame  # With the column ROW.
    columns: list[str]  # All that the source has, read or not.
    size: int | None  # In bytes, if known.
    widest: int = 0  # The bytes of the largest piece that cannot be split between tasks.


class Source(ABC):
    name: str
    roots: list[Location]  # What no output may overlap.
    files: list[Entry] | None  # What is read, if that is known.
    skipped: list[str]

    @abstractmethod
    def read(self, request: Request) -> Rows: ...


class FileSource(Source):
    """Any format but Parquet. It passes once through a strict parser, into staged Parquet."""

    def __init__(self, location: Location, name: str, where: str | None = None) -> None:
        self.location, self.name, self.where = location, name, where
        self.roots, self.skipped = [location], []
        self.files = list(walk(location))

    def read(self, request: Request) -> Rows:
        named = {fold(name): name for name in [*_words(self.where), *request.optional]}
        optional = [named[key] for key in named.keys() - map(fold, request.required)]
        staged = request.scratch / f"{uuid.uuid4().hex}.parquet"
        request.scratch.make_folder()
        with self.location.reading() as path:
            source = formats.Source(path, self.name, request.required, optional, request.options)
            names = list(dict.fromkeys([*request.required, *optional]))
            count = _stage(source.batches(), len(names), staged)
        self.skipped = source.skipped
        if not count:
            return _no_rows(self.location.session, request)
        columns = [
            F.col(f"c{index}").cast("long" if name in source.integers else "string").alias(name)
            for index, name in enumerate(names)
            if name in request.required or name in source.found
        ]
        schema = ", ".join(f"c{index} string" for index in range(len(names)))
        frame = self.location.session.spark.read.schema(schema).parquet(literal(staged.uri))
        frame = frame.select(*columns, _row_name(F.lit(self.location.name)))
        size = sum(entry.size for entry in walk(staged))
        return Rows(_filter(frame, self.where, self.name), source.header, size)


class ParquetSource(Source):
    """Files, or folders that may hold subfolders or Hive partitions. `seen` lists their files."""

    def __init__(
        self, roots: list[Location], name: str, where: str | None, seen: list[Entry]
    ) -> None:
        self.name, self.roots = name, roots
        session, base = roots[0].session, _common_folder(roots, seen)
        self.skipped, options = _parquet_options(seen, base, name)
        sample = next(e for e in seen if e.uri.removeprefix(base).lstrip("/") not in self.skipped)
        self._footer = Footer.of(session, sample.uri)
        try:
            frame = session.spark.read.options(**options).parquet(*(literal(r.uri) for r in roots))
        except AnalysisException as error:
            raise InputError(f"Cannot read {name}: {first_sentence(error)}") from None
        self._columns = frame.columns
        path = F.regexp_replace("_metadata.file_path", r"^[^:]+:(//[^/]*)?", "")
        depth = re.sub(r"^[^:]+:(//[^/]*)?", "", base.rstrip("/")).count("/")
        relative = F.regexp_replace(path, f"^(/[^/]+){{{depth}}}/", "")
        frame = self._footer.with_timestamps(frame.select("*", _row_name(relative)))
        self._frame = _filter(frame, where, name)
        self.files = parse_entries(session.describe_scanned_files(self._frame) or "")

    def read(self, request: Request) -> Rows:
        assert self.files is not None
        size, widest = sum(entry.size for entry in self.files), 0
        if self.files:
            largest = max(self.files, key=lambda entry: entry.size)
            groups = Footer.of(self.roots[0].session, largest.uri).row_groups
            widest = largest.size // max(groups, 1)
        return Rows(self._frame, self._columns, size, widest)


class TableSource(Source):
    """A table or view of the catalog."""

    def __init__(self, session: Session, table: str, where: str | None) -> None:
        self.name, self.skipped = f"The table {table}", []
        try:
            frame = session.spark.table(table)
        except AnalysisException as error:
            raise InputError(f"Cannot read the table {table}: {first_sentence(error)}") from None
        self._frame = _filter(frame, where, self.name)
        scanned = session.describe_scanned_files(self._frame)
        self.files = None if scanned is None else parse_entries(scanned)
        # A table's folder is the one above its partitions.
        folders = {re.sub(r"(/[^/]+=[^/]*)*/[^/]+$", "", entry.uri) for entry in self.files or []}
        self.roots = [Location.of(session, folder) for folder in sorted(folders)]

    def read(self, request: Request) -> Rows:
        # A table's rows have no lasting place, so their content names them.
        content = F.concat_ws(
            "\n", *(F.col(quoted(name)).cast("string") for name in self._frame.columns)
        )
        frame = self._frame.select("*", F.sha1(content).alias(ROW))
        sizes = [entry.size for entry in self.files or []]
        size = None if self.files is None else sum(sizes)
        return Rows(frame, self._frame.columns, size, max(sizes, default=0))


class StoreSource(Source):
    """A token store. `TokenStore` opens it, for the commands that need no text."""

    def __init__(self, location: Location, name: str) -> None:
        self.name, self.roots, self.skipped = name, [location], []
        self.files = list(walk(location))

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
        return _no_rows(self.roots[0].session, request)


def _no_rows(session: Session, request: Request) -> Rows:
    """With no rows to show their types, the columns have none."""
    names = list(dict.fromkeys([*request.required, *request.optional]))
    columns = [F.lit(None).alias(name) for name in [*names, ROW]]
    return Rows(session.spark.range(0).select(*columns), names, 0)


def walk(location: Location, partitions: bool = True) -> Iterator[Entry]:
    """The files at or under a location. Without `partitions`, only of its first Hive partition."""
    entry = location.entry()
    if entry and not entry.is_folder:
        yield entry
    elif entry:
        sampled = False
        for child in location.children():
            is_partition = child.is_folder and "=" in child.name
            if not child.is_folder:
                yield child
            elif partitions or not (is_partition and sampled):
                for file in walk(location.at(child.uri), partitions):
                    sampled |= is_partition and not is_hidden(file.name)
                    yield file


def is_hidden(relative: str) -> bool:
    """Spark passes over these without a word."""
    parts = relative.split("/")
    return any(part[:1] == "." or (part[:1] == "_" and "=" not in part) for part in parts)


def _common_folder(roots: list[Location], seen: list[Entry]) -> str:
    if len(roots) == 1 and seen[0].uri != roots[0].uri:
        return roots[0].uri
    levels = zip(*(root.uri.split("/")[:-1] for root in roots), strict=False)
    return "".join(f"{names[0]}/" for names in takewhile(lambda n: len(set(n)) == 1, levels))


def _parquet_options(seen: list[Entry], base: str, name: str) -> tuple[list[str], dict[str, str]]:
    """The files that are passed over, and the options that make Spark read all the others."""
    relatives = [entry.uri.removeprefix(base).lstrip("/") for entry in seen]
    if colon := next((path for path in relatives if ":" in path), None):
        raise InputError(f"Hadoop cannot read {colon} in {name}, for its colon. Rename it.")
    suffixed = any(path.lower().endswith(".parquet") for path in relatives)
    read = {
        p
        for p in relatives
        if not is_hidden(p) and (p.lower().endswith(".parquet") or not suffixed)
    }
    if not read:
        raise InputError(
            f"Spark ignores {relatives[0]}, whose name starts with _ or a dot. Rename it."
        )
    options = {"pathGlobFilter": "*.[pP][aA][rR][qQ][uU][eE][tT]"} if suffixed else {}
    partitioned = {bool(re.search("=.*/", path)) for path in read}
    if len(partitioned) > 1:
        raise InputError(
            f"{name} holds both Hive partitions and other Parquet files. Name one kind."
        )
    options |= {"basePath": base} if partitioned == {True} else {"recursiveFileLookup": "true"}
    return sorted(set(relatives) - read), options


def _stage(batches: Iterator[pa.RecordBatch], width: int, staged: Location) -> int:
    """Each batch is a row group, so Spark can split the file between all cores. Counts the rows."""
    schema = pa.schema([(f"c{index}", pa.string()) for index in range(width)])
    plain = {"compression": "none", "use_dictionary": False, "write_statistics": False}
    count = 0
    with staged.writing() as path, pq.ParquetWriter(path, schema, **plain) as writer:
        for batch in batches:
            writer.write_batch(batch.rename_columns(schema.names))
            count += len(batch)
    return count


def _row_name(file: Column) -> Column:
    return F.concat_ws(":", file, (F.col("_metadata.row_index") + 1).cast("string")).alias(ROW)


def _words(where: str | None) -> list[str]:
    """All in a filter that might name a column."""
    return [a or b for a, b in _WORD.findall(where or "") if a or b]


def _filter(frame: DataFrame, where: str | None, name: str) -> DataFrame:
    try:
        return frame.where(where) if where else frame
    except AnalysisException as error:
        raise InputError(f"--where does not fit {name}: {first_sentence(error)}") from None
