"""A Delta table's live rows. deltalake reads the log, and Spark the files that it names."""

import re

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from pulib.errors import InputError
from pulib.inputs.delta_log import LiveFile, read_log, refusal
from pulib.inputs.parquet import quoted
from pulib.inputs.pruning import PLACE, may_match
from pulib.inputs.scan import scan, with_partitions
from pulib.inputs.sources import ROW, Request, Rows, Source, filtered, is_needed
from pulib.storage.location import Entry, Location


class DeltaSource(Source):
    files: list[Entry]

    def __init__(self, table: Location, roots: list[Entry], name: str, where: str | None) -> None:
        """`roots` are the table itself, or the parts of it to be read."""
        self._table, self._where, self._log = table, where, read_log(table)
        self.name, self.roots, self.skipped = name, [table.at(root.uri) for root in roots], []
        keys = self._log.partition_columns
        self._types = {key: self._log.field(key).dataType.simpleString() for key in keys}
        given = self._under(roots)
        self._chosen, self._has_rows = self._selected(given), bool(given)
        if any(file.has_deletion_vector for file in self._chosen):
            remedy = ", or first run REORG TABLE … APPLY (PURGE) on it"
            raise refusal(table, "it marks deleted rows with deletion vectors", remedy)
        self.files = sorted(file.entry for file in self._chosen)
        self.definition = repr(self._log.fields)

    def read(self, request: Request) -> Rows:
        columns = list(self._log.fields)
        needed = [name for name in columns if is_needed(name, request, self._where)]
        keys = [name for name in needed if name in self._types]
        frame = self._scan([name for name in needed if name not in keys])
        values = {file.path: {key: file.values[key] for key in keys} for file in self._chosen}
        values = values or {"": dict.fromkeys(keys)}  # With no rows, it still has its columns.
        frame = with_partitions(self._table, frame, values, self._types)
        sizes = [file.size for file in self.files]
        frame = filtered(frame, self._where, self.name, columns)
        return Rows(frame, columns, sum(sizes), max(sizes, default=0), self._has_rows)

    def _scan(self, names: list[str]) -> DataFrame:
        stored = [self._log.field(name, stored=True) for name in names]
        # The cast gives the fields of structs their names back.
        columns = [
            F.col(quoted(field.name)).cast(self._log.field(name).dataType).alias(name)
            for name, field in zip(names, stored, strict=True)
        ]
        return scan(self._table, self.files, StructType(stored)).select(*columns, ROW, PLACE)

    def _under(self, roots: list[Entry]) -> list[LiveFile]:
        given = {self._table.relative(root.uri).rstrip("/") for root in roots}
        if "" in given:
            return self._log.files
        inside = [f for f in self._log.files if not given.isdisjoint(_with_folders(f.path))]
        if not inside:
            raise InputError(
                f"{self.name} lies in the Delta table {self._table}, but holds none of its live "
                "files. Give the table's own folder, and choose rows with --where."
            )
        return inside

    def _selected(self, files: list[LiveFile]) -> list[LiveFile]:
        partitions = {repr(file.values): file.values for file in files}
        matches = may_match(self._table.session, [*partitions.values()], self._where, self._types)
        is_kept = dict(zip(partitions, matches, strict=True))
        return [file for file in files if is_kept[repr(file.values)]]


def _with_folders(path: str) -> list[str]:
    """
    >>> _with_folders("a/b/c")
    ['a', 'a/b', 'a/b/c']
    """
    return [path[: end.start()] for end in re.finditer("/|$", path)]
