"""One input of a command, made of any number of paths and tables, as documents."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from pulib import formats
from pulib.errors import InputError
from pulib.formats.folder import is_litter
from pulib.spark.locations import Entry, Location
from pulib.spark.parquet import quoted
from pulib.spark.passes import Partitions
from pulib.spark.publishing import read_record
from pulib.spark.session import Session
from pulib.spark.sources import (
    ROW,
    EmptySource,
    FileSource,
    ParquetSource,
    Request,
    Rows,
    Source,
    StoreSource,
    TableSource,
    walk,
)

_TABLE = "table:"
_BETWEEN_COLUMNS = "\n\n"  # A blank line, so that a title is a sentence of its own.
_LEAST_TASK_BYTES, _TASK_BYTES = 256_000, 64_000_000
_TOLERATED_SKEW = 1.3


@dataclass(frozen=True)
class Layout:
    """Which columns hold what."""

    text: Sequence[str]
    id: str | None  # None: the column `usual_id`, or generated ids if there is none.
    options: formats.FileOptions
    kept: Sequence[str] = ()
    optional: Sequence[str] = ()  # These follow the kept columns, and are null where absent.
    usual_id: str = "id"
    ids_suffice: bool = False  # May a table that holds only ids, and no text, be read?


class Input:
    def __init__(self, session: Session, paths: Sequence[str], where: str | None = None) -> None:
        self.session, self.paths, self.where = session, paths, where
        self.name = ", ".join(paths)
        self.sources = [source for path in paths for source in _sources(session, path, where)]
        _refuse_repeats(self.roots if len(self.sources) > 1 else [])

    @property
    def roots(self) -> list[Location]:
        return [root for source in self.sources for root in source.roots]

    @property
    def skipped(self) -> list[str]:
        return [file for source in self.sources for file in source.skipped]

    def describe(self) -> dict[str, Any]:
        """With a fingerprint that changes when any file does, or None if that cannot be known."""
        facts = {"paths": list(self.paths), "where": self.where, "skipped": self.skipped[:100]}
        if any(source.files is None for source in self.sources):
            return {**facts, "fingerprint": None}
        files = [entry for source in self.sources for entry in source.files or []]
        return {**facts, **describe_files(files)}

    def read(self, layout: Layout, scratch: Location) -> Partitions:
        """The columns `id`, `text`, `kept_0`, `kept_1` …, spread over the cores."""
        required = [
            *([] if layout.ids_suffice else layout.text),
            *filter(None, [layout.id]),
            *layout.kept,
        ]
        optional = [
            name
            for name in [*layout.text, layout.id or layout.usual_id, *layout.optional]
            if name not in required
        ]
        request = Request(required, optional, layout.options, scratch)
        parts = [source.read(request) for source in self.sources]
        frames = [
            _select(rows, layout, s.name) for rows, s in zip(parts, self.sources, strict=True)
        ]
        sizes = [rows.size for rows in parts if rows.size is not None]
        size = sum(sizes) if len(sizes) == len(parts) else None
        return spread(self.session, _union(frames), size, max(rows.widest for rows in parts))


def describe_files(files: Sequence[Entry]) -> dict[str, Any]:
    fingerprint = hashlib.sha256(repr(sorted(files)).encode()).hexdigest()
    return {"files": len(files), "bytes": sum(f.size for f in files), "fingerprint": fingerprint}


def collect(rows: Partitions, limit: int, name: str) -> pa.Table | None:
    """A small input on the driver, or None if it is empty."""
    batches = rows.session.collect(rows.frame.limit(limit + 1))
    count = sum(map(len, batches))
    if count > limit:
        raise InputError(f"{name} has over {limit:,} rows, the limit here. Give a sample of it.")
    return pa.Table.from_batches(batches) if count else None


def _sources(session: Session, path: str, where: str | None) -> list[Source]:
    if path.startswith(_TABLE):
        return [TableSource(session, path.removeprefix(_TABLE), where)]
    location = Location.of(session, path)
    if location.exists():  # So a name with brackets in it is never taken for a pattern.
        return [_source(location, path, where)]
    matches = [location.at(entry.uri) for entry in location.matches()]
    if not matches:
        raise InputError(f"{path} does not exist. Check the path.")
    seen = [entry for match in matches for entry in _data_files(match)]
    if _is_parquet(seen) and not any(map(_is_store, matches)):
        return [ParquetSource(matches, path, where, seen)]
    return [_source(match, str(match), where) for match in matches]


def _source(location: Location, name: str, where: str | None) -> Source:
    if _is_store(location):
        return StoreSource(location, name)
    if not (seen := _data_files(location)):
        return EmptySource(location, name)
    if _is_parquet(seen):
        return ParquetSource([location], name, where, seen)
    return FileSource(location, name, where)


def _is_store(location: Location) -> bool:
    return "store" in (read_record(location) or {})


def _data_files(location: Location) -> list[Entry]:
    files = walk(location, partitions=False)
    return [
        file for file in files if not is_litter(file.uri.removeprefix(location.uri) or file.name)
    ]


def _is_parquet(files: list[Entry]) -> bool:
    suffixes = {PurePosixPath(file.name).suffix.lower() for file in files}
    # Hive gives its Parquet files no suffix.
    return ".parquet" in suffixes or (bool(files) and suffixes <= {"", ".parq", ".pq"})


def _refuse_repeats(roots: list[Location]) -> None:
    ordered = sorted(roots, key=lambda root: f"{root.uri}/")
    for outer, inner in pairwise(ordered):
        if f"{inner.uri}/".startswith(f"{outer.uri}/"):
            raise InputError(f"{inner} would be read twice, as {outer} is given too. Give it once.")


def _select(rows: Rows, layout: Layout, name: str) -> DataFrame:
    types = dict(rows.frame.dtypes)

    def find(wanted: str) -> Column | None:
        match = formats.match_column(wanted, list(types), name)
        return None if match is None else F.col(quoted(match))

    def need(wanted: str) -> Column:
        if (column := find(wanted)) is None:
            raise formats.missing_column(wanted, rows.columns, name)
        return column

    def text(wanted: str) -> Column:
        column, kind = need(wanted), types[formats.match_column(wanted, list(types), name) or ""]
        if kind not in ("string", "binary", "void"):
            raise InputError(f"The column {wanted!r} of {name} holds {kind}, not text.")
        return F.coalesce(column.cast("string"), F.lit(""))

    ids = need(layout.id) if layout.id else find(layout.usual_id)
    only_ids = layout.ids_suffice and ids is not None and _holds_only_ids(rows, layout, name)
    texts = (
        F.lit(None).cast("string")
        if only_ids
        else F.concat_ws(_BETWEEN_COLUMNS, *map(text, layout.text))
    )
    absent = F.lit(None).cast("string")
    kept = [
        *map(need, layout.kept),
        *(absent if c is None else c for c in map(find, layout.optional)),
    ]
    return rows.frame.select(
        (F.col(ROW) if ids is None else ids).alias("id"),
        texts.alias("text"),
        *(column.alias(f"kept_{index}") for index, column in enumerate(kept)),
    )


def _holds_only_ids(rows: Rows, layout: Layout, name: str) -> bool:
    """With any other column, the text may just be under another name, and the ids unrelated."""
    expected = [layout.id or layout.usual_id, *layout.kept, *layout.optional]
    matches = {formats.match_column(wanted, rows.columns, name) for wanted in expected}
    return matches >= set(filter(None, rows.columns))


def _union(frames: list[DataFrame]) -> DataFrame:
    """Where a column's types differ, Spark would cast the id 007 to 7, so it becomes text."""
    for name in frames[0].columns:
        if len({dict(frame.dtypes)[name] for frame in frames} - {"void"}) > 1:
            frames = [frame.withColumn(name, F.col(name).cast("string")) for frame in frames]
    return reduce(lambda left, right: left.union(right), frames)


def spread(
    session: Session, frame: DataFrame, size: int | None = None, widest: int = 0
) -> Partitions:
    """Shuffle only if `size` bytes, `widest` of them in one piece, cannot keep the cores busy."""
    if size is None:
        busy, count = session.cores, session.partitions(frame)
        lumpy = count < busy
    else:
        busy = max(1, min(session.cores, size // _LEAST_TASK_BYTES))
        count = busy * math.ceil(size / _TASK_BYTES / busy)
        lumpy = widest > _TOLERATED_SKEW * size / busy
    count = max(count, busy)
    frame = frame.repartition(count, *frame.columns[:2]) if lumpy else frame.coalesce(count)
    return Partitions(session, frame, count)
