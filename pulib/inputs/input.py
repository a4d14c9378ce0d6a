"""One input of a command, made of any number of paths and tables, as documents."""

import hashlib
import re
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from pathlib import PurePosixPath

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from pulib.errors import InputError
from pulib.formats.folder import is_in_tool_folder
from pulib.inputs.file_source import FileSource
from pulib.inputs.layout import Layout, select
from pulib.inputs.parquet_source import ParquetSource
from pulib.inputs.sources import EmptySource, Source, StoreSource, TableSource
from pulib.record.base import InputFacts
from pulib.record.tokens import TokenizeResult
from pulib.spark.passes import Partitions
from pulib.spark.session import Session
from pulib.spark.spreading import spread
from pulib.storage.listing import common_folder, data_files
from pulib.storage.location import Entry, Location
from pulib.storage.paths import locate
from pulib.storage.publishing import read_header

_TABLE = "table:"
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

    def describe(self) -> InputFacts:
        paths = absolute(self.session, self.paths)
        if any(source.files is None for source in self.sources) or _CLOCK.search(self.where or ""):
            facts = InputFacts(paths=paths, fingerprint=None)
        else:
            facts = describe_files(paths, [f for each in self.sources for f in each.files or []])
        facts.where, facts.skipped = self.where, self.skipped[:100]
        return facts

    def read(self, layout: Layout, scratch: Location) -> Partitions:
        """The columns `id`, `text` and the kept ones, spread over the cores."""
        parts = [source.read(layout.request(scratch)) for source in self.sources]
        frames = [select(rows, layout, s.name) for rows, s in zip(parts, self.sources, strict=True)]
        sizes = [rows.size for rows in parts if rows.size is not None]
        size = sum(sizes) if len(sizes) == len(parts) else None
        return spread(self.session, _union(frames), size, max(rows.widest for rows in parts))


def absolute(session: Session, paths: Sequence[str]) -> list[str]:
    """As they would be named from any working folder."""
    return [path if path.startswith(_TABLE) else locate(session, path).uri for path in paths]


def describe_files(paths: list[str], files: Sequence[Entry]) -> InputFacts:
    fingerprint = hashlib.sha256(repr(sorted(files)).encode()).hexdigest()
    size = sum(file.size for file in files)
    return InputFacts(paths=paths, files=len(files), bytes=size, fingerprint=fingerprint)


def _sources(session: Session, path: str, where: str | None) -> list[Source]:
    if path.startswith(_TABLE):
        return [TableSource(session, path.removeprefix(_TABLE), where)]
    location = locate(session, path)
    # Asked first, so that a name with brackets in it is never taken for a pattern.
    roots = [location] if location.exists() else [location.at(e.uri) for e in location.matches()]
    if not roots:
        raise InputError(f"{path} does not exist. Check the path.")
    if any(headers := list(map(read_header, roots))):
        stores = [header for header in headers if header and header.command == "tokenize"]
        if len(stores) < len(roots):
            raise InputError(f"{path} is the output of a run. Give the documents themselves.")
        records = [store.record(TokenizeResult, path) for store in stores]
        return [StoreSource(root, path, each) for root, each in zip(roots, records, strict=True)]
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
