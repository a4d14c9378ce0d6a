"""One input of a command, made of any number of paths and tables, as documents."""

import hashlib
import re
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from pulib.errors import InputError, QualityGateError
from pulib.inputs.durations import without_intervals
from pulib.inputs.layout import Layout, select
from pulib.inputs.opening import open_path
from pulib.inputs.sources import Source, TableSource
from pulib.record.base import InputFacts
from pulib.spark.passes import Partitions
from pulib.spark.session import Session
from pulib.spark.spreading import spread
from pulib.storage.location import Entry, Location
from pulib.storage.paths import locate

TABLE = "table:"
# A condition that reads the clock, another table or a die may select other rows next time.
_UNSTEADY = re.compile(
    r"\b(current_(date|time|timestamp)|localtimestamp|select)\b"
    r"|\b(curdate|now|unix_timestamp|rand|randn|random|uuid) *\( *\)",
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
        definitions = [source.definition for source in self.sources]
        if any(source.files is None for source in self.sources):
            facts = InputFacts(paths=paths, fingerprint=None)
        else:
            files = [file for source in self.sources for file in source.files or []]
            facts = describe_files(paths, files, "".join(filter(None, definitions)))
        if None in definitions or _UNSTEADY.search(self.where or ""):
            facts.fingerprint = None
        facts.where, facts.skipped = self.where, self.skipped[:100]
        return facts

    def read(self, layout: Layout, scratch: Location, allow_empty: bool = True) -> Partitions:
        """The columns `id`, `text` and the kept ones, spread over the cores."""
        parts = [source.read(layout.request(scratch)) for source in self.sources]
        frames = [select(rows, layout, s.name) for rows, s in zip(parts, self.sources, strict=True)]
        frame = _union(list(map(without_intervals, frames)))
        if self.where and not allow_empty and any(p.has_rows for p in parts) and frame.isEmpty():
            raise QualityGateError(
                f"No row of {self.name} meets the condition {self.where}, so nothing was "
                "published. If the rows are late, run again once they have come. If there are "
                "none to come, add --allow-empty."
            )
        sizes = [rows.size for rows in parts if rows.size is not None]
        size = sum(sizes) if len(sizes) == len(parts) else None
        return spread(self.session, frame, size, max(rows.widest for rows in parts))


def absolute(session: Session, paths: Sequence[str]) -> list[str]:
    """As they would be named from any working folder."""
    return [path if path.startswith(TABLE) else locate(session, path).uri for path in paths]


def describe_files(paths: list[str], files: Sequence[Entry], definition: str = "") -> InputFacts:
    fingerprint = hashlib.sha256(f"{sorted(files)}{definition}".encode()).hexdigest()
    size = sum(file.size for file in files)
    return InputFacts(paths=paths, files=len(files), bytes=size, fingerprint=fingerprint)


def _sources(session: Session, path: str, where: str | None) -> list[Source]:
    if path.startswith(TABLE):
        return [TableSource(session, path.removeprefix(TABLE), where)]
    return open_path(locate(session, path), path, where)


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
