"""One input of a command, made of any number of paths and tables, as documents."""

import hashlib
import math
import re
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from pulib.errors import InputError
from pulib.formats.folder import is_in_tool_folder
from pulib.spark.file_source import FileSource
from pulib.spark.layout import Layout, select
from pulib.spark.locations import Entry, Location
from pulib.spark.parquet_source import ParquetSource
from pulib.spark.passes import Partitions
from pulib.spark.publishing import read_record
from pulib.spark.session import Session
from pulib.spark.sources import (
    EmptySource,
    Source,
    StoreSource,
    TableSource,
    common_folder,
    data_files,
)

_TABLE = "table:"
TASK_BYTES = 64_000_000
_LEAST_TASK_BYTES = 256_000
_TOLERATED_SKEW = 1.3
_CLOCK = re.compile(
    r"\b(current_(date|time|timestamp)|localtimestamp)\b|\b(curdate|now|unix_timestamp) *\( *\)",
    re.IGNORECASE,
)


class Input:
    def __init__(self, session: Session, paths: Sequence[str], where: str | None = None) -> None:
        self.session, self.paths, self.where = session, paths, where
        self.name = ", ".join(paths)
        self.sources = [source for path in paths for source in _sources(session, path, where)]
        _refuse_repeats(self.roots if len(paths) > 1 else [])

    @property
    def roots(self) -> list[Location]:
        return [root for source in self.sources for root in source.roots]

    @property
    def skipped(self) -> list[str]:
        return [file for source in self.sources for file in source.skipped]

    def describe(self) -> dict[str, Any]:
        """With a fingerprint that changes when any file does, or None if that cannot be known."""
        paths = absolute(self.session, self.paths)
        facts = {"paths": paths, "where": self.where, "skipped": self.skipped[:100]}
        if any(source.files is None for source in self.sources) or _CLOCK.search(self.where or ""):
            return {**facts, "fingerprint": None}
        files = [entry for source in self.sources for entry in source.files or []]
        return {**facts, **describe_files(files)}

    def read(self, layout: Layout, scratch: Location) -> Partitions:
        """The columns `id`, `text`, `kept_0`, `kept_1` …, spread over the cores."""
        parts = [source.read(layout.request(scratch)) for source in self.sources]
        frames = [select(rows, layout, s.name) for rows, s in zip(parts, self.sources, strict=True)]
        sizes = [rows.size for rows in parts if rows.size is not None]
        size = sum(sizes) if len(sizes) == len(parts) else None
        return spread(self.session, _union(frames), size, max(rows.widest for rows in parts))


def absolute(session: Session, paths: Sequence[str]) -> list[str]:
    """As they would be named from any working folder."""
    return [path if path.startswith(_TABLE) else Location.of(session, path).uri for path in paths]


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
    # Asked first, so that a name with brackets in it is never taken for a pattern.
    roots = [location] if location.exists() else [location.at(e.uri) for e in location.matches()]
    if not roots:
        raise InputError(f"{path} does not exist. Check the path.")
    if any(records := list(map(read_record, roots))):
        stores = [record for record in records if record and "store" in record]
        if len(stores) < len(roots):
            raise InputError(f"{path} is the output of a run. Give the documents themselves.")
        return [StoreSource(root, path, store) for root, store in zip(roots, stores, strict=True)]
    seen = [file for root in roots for file in data_files(root, partitions=False)]
    if not seen:
        return [EmptySource(roots[0], path)]
    top = roots[0].uri if len(roots) == 1 else common_folder(roots)
    if _is_parquet([each for each in seen if not is_in_tool_folder(each.uri.removeprefix(top))]):
        return [ParquetSource(roots, path, where, seen)]
    return [FileSource(roots, path, where)]


def _is_parquet(files: list[Entry]) -> bool:
    suffixes = {PurePosixPath(file.name).suffix.lower() for file in files}
    # Hive gives its Parquet files no suffix.
    return ".parquet" in suffixes or suffixes <= {"", ".parq", ".pq"}


def _refuse_repeats(roots: list[Location]) -> None:
    ordered = sorted(roots, key=lambda root: f"{root.uri}/")
    for outer, inner in pairwise(ordered):
        if f"{inner.uri}/".startswith(f"{outer.uri}/"):
            raise InputError(f"{inner} would be read twice, as {outer} is given too. Give it once.")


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
        count = busy * math.ceil(size / TASK_BYTES / busy)
        lumpy = widest > _TOLERATED_SKEW * size / busy
    count = max(count, busy)
    frame = frame.repartition(count, *frame.columns[:2]) if lumpy else frame.coalesce(count)
    return Partitions(session, frame, count)
