"""Parquet files, or folders of them that may hold subfolders or Hive partitions."""

import math
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, reduce

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StructField, StructType

from pulib import formats
from pulib.errors import InputError
from pulib.inputs.parquet import Footer, Shape, Stored, read_footers
from pulib.inputs.parquet_copies import copy, needs_copy
from pulib.inputs.parquet_files import ParquetFiles
from pulib.inputs.parquet_types import reading, refuse_inner_times
from pulib.inputs.pruning import PLACE, select_files
from pulib.inputs.scan import scan, with_partitions
from pulib.inputs.sources import ROW, Request, Rows, Source, filtered, is_needed, no_rows
from pulib.storage.location import Entry, Location

_OTHER_PARTITIONS_SEEN = 20


class ParquetSource(Source):
    """Only the columns that are needed are looked at, so no other can get in the way."""

    files: list[Entry]

    def __init__(self, lake: ParquetFiles, roots: list[Entry], where: str | None) -> None:
        self._lake, self._top, self._where = lake, lake.top, where
        self.name, self.roots = lake.name, [lake.top.at(root.uri) for root in roots]
        found = select_files(lake.origin, roots, where)
        self.files, self.skipped = lake.choose(found)
        self._passed_over = found.passed_over

    def read(self, request: Request) -> Rows:
        # pandas gives the columns of a table with no rows arbitrary types.
        footers = [each for each in read_footers(self._top, self.files) if each.rows]
        # A day with no rows has the columns of the latest day that has some.
        shown = footers or next(([each] for each in self._samples_of_the_rest()), [])
        if not shown:
            return replace(no_rows(self._top.session, request), has_rows=bool(self._passed_over))
        keys = list(self._lake.values(shown[0].file))
        shapes = {footer.shape: footer for footer in shown}.values()
        columns = list(dict.fromkeys([*(n for each in shapes for n in each.columns), *keys]))
        self._refuse_gaps(request.essential, list(shapes), columns, keys)
        frame = self._filtered(self._frame(shown, request), columns, request)
        if not footers:
            return Rows(frame.where(F.lit(False)), columns, 0)
        widest = max(each.file.size // each.row_groups for each in footers)
        return Rows(frame, columns, sum(each.file.size for each in footers), widest)

    def _frame(self, footers: list[Footer], request: Request) -> DataFrame:
        values = {self._top.relative(f.file.uri): self._lake.values(f.file) for f in footers}
        keys = list(self._lake.values(footers[0].file))
        wanted = [key for key in keys if is_needed(key, request, self._where)]
        groups = self._stored_alike(footers, request, {key.lower() for key in keys})
        scans = [self._scan(group, *kind, request) for kind, group in groups.items()]
        _refuse_other_types(scans, [group[0] for group in groups.values()])
        frame = reduce(lambda a, b: a.unionByName(b, allowMissingColumns=True), scans)
        partitions = {path: {key: each[key] for key in wanted} for path, each in values.items()}
        return with_partitions(self._top, frame, partitions)

    def _stored_alike(
        self, footers: list[Footer], request: Request, keys: set[str]
    ) -> dict[tuple[tuple[Stored, ...], bool], list[Footer]]:
        """The files, by their needed columns and by whether Spark must be given a copy."""

        @cache
        def needed(shape: Shape) -> tuple[Stored, ...]:
            own = (column for column in shape.stored if column.name.lower() not in keys)
            return tuple(column for column in own if is_needed(column.name, request, self._where))

        groups = defaultdict(list)
        for footer in footers:
            columns = needed(footer.shape)
            groups[columns, needs_copy(footer, columns)].append(footer)
        return groups

    def _scan(
        self, footers: list[Footer], columns: Sequence[Stored], copied: bool, request: Request
    ) -> DataFrame:
        top, files, first = self._top, [footer.file for footer in footers], footers[0]
        for column in columns:
            if is_needed(column.name, request, None):
                refuse_inner_times(first, column)
        if copied and columns:
            top = request.scratch / uuid.uuid4().hex
            files = [self._copy(footer, columns, top) for footer in footers]
            (first,) = read_footers(top, files[:1])
            columns = first.shape.stored
        readings = [reading(top.session, first, column) for column in columns]
        schema = StructType([StructField(r.name, r.stored_as) for r in readings if r.stored_as])
        return scan(top, files, schema).select(*(each.column for each in readings), ROW, PLACE)

    def _copy(self, footer: Footer, columns: Sequence[Stored], folder: Location) -> Entry:
        uri = footer.file.uri
        return copy(footer, columns, self._top.at(uri), folder / self._top.relative(uri))

    def _filtered(self, frame: DataFrame, columns: list[str], request: Request) -> DataFrame:
        """A column that only other partitions have is null in these."""
        samples, bare = self._samples_of_the_rest(), replace(request, required=[], optional=[])
        while True:
            try:
                return filtered(frame, self._where, self.name, columns)
            except InputError:
                if (sample := next(samples, None)) is None:
                    raise
            if set(sample.columns).difference(columns):
                theirs = self._frame([sample], bare).where(F.lit(False))
                added = theirs.drop(*frame.columns)
                frame = frame.unionByName(added, allowMissingColumns=True)

    def _samples_of_the_rest(self) -> Iterator[Footer]:
        """A file from each of some partitions that --where ruled out, the last partition first."""
        rest = sorted(self._passed_over, reverse=True)
        step = math.ceil(len(rest) / _OTHER_PARTITIONS_SEEN) or 1
        for partition in dict.fromkeys([*rest[::step], *rest[-1:]]):
            try:
                files = self._lake.among(select_files(self._top, [partition], None).files)
                footers = read_footers(self._top, files[-1:])
            except InputError:  # Another day's damage is not this one's.
                continue
            yield from (footer for footer in footers if footer.rows)

    def _refuse_gaps(
        self, essential: Sequence[str], shapes: list[Footer], columns: list[str], keys: list[str]
    ) -> None:
        for wanted in essential:
            name = formats.match_column(wanted, columns, self.name)
            for each in shapes if name and name not in keys else ():
                if name not in each.columns:
                    raise formats.MissingColumn(wanted, each.columns, each.path)


def _refuse_other_types(scans: list[DataFrame], footers: list[Footer]) -> None:
    """To join them, Spark would cast the id 007 to 7."""
    seen: dict[str, tuple[str, Footer]] = {}
    for frame, footer in zip(scans, footers, strict=True):
        for name, kind in frame.dtypes:
            if kind != "void" and seen.setdefault(name.lower(), (kind, footer))[0] != kind:
                raise InputError(
                    f"Cannot read {footer.path} beside {seen[name.lower()][1].path}: its column "
                    f"{name!r} has another type. Write them alike, or name each of them."
                )
