"""Choose the Parquet files of an input, and account for the others."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import compress, islice
from urllib.parse import unquote

from pulib import formats
from pulib.errors import InputError
from pulib.inputs.parquet import MAGIC
from pulib.inputs.pruning import Selection, Values, partition_values
from pulib.inputs.table_folders import table_among
from pulib.storage.location import Entry, Location, literal

_SUFFIX = re.compile(r"\.(parquet|parq|pqt?)(\.(snappy|gz|gzip|zstd?|lz4|br|brotli))?$", re.I)
# Hive, Trino and Flink give their files no suffix, and Spark gives a Hive table's files .c000.
_NO_SUFFIX = re.compile(r"[^.]*|.*\.(c?\d+|snappy|zstd)")
_A_TASKS_OUTPUT = re.compile(r"\d{6}_\d|part-")
_OPENED_TO_DECIDE = 20


def holds_parquet(top: Location, files: Sequence[Entry]) -> bool:
    unnamed = (file for file in files if _NO_SUFFIX.fullmatch(file.name) and file.size)
    return any(_SUFFIX.search(file.name) for file in files) or any(
        _starts_as_parquet(top, file) for file in islice(unnamed, _OPENED_TO_DECIDE)
    )


@dataclass(frozen=True)
class ParquetFiles:
    top: Location  # Files are named by their paths below it.
    origin: Location  # The folders below it give the partitions' values.
    name: str
    stream: Location | None = None  # The output of Spark's streaming, if they are part of one.

    def choose(self, found: Selection) -> tuple[list[Entry], list[str]]:
        """The files to read, and the paths of those that are skipped."""
        if table := table_among(self.top, found.files):
            raise table.refusal(self.name)
        for file in found.files:
            self._refuse_unreadable(self.top.relative(file.uri))
        files = self.among(found.files)
        if len({frozenset(self.values(file)) for file in files}) > 1 or (
            found.passed_over and not all(map(self.values, files))
        ):
            raise InputError(
                f"{self.name} holds both Hive partitions and other files. Name one kind."
            )
        # A task with no rows may leave a file of no bytes.
        others = [file.uri for file in set(found.files).difference(files) if file.size]
        if not files:
            self._refuse_unread(others, found)
        return files, sorted(map(self.top.relative, [*others, *found.dead_links]))

    def among(self, files: Sequence[Entry]) -> list[Entry]:
        visible = [file for file in files if not _is_hidden(self.top.relative(file.uri))]
        if self.stream:
            log = self.top.session.spark.read.schema("any int").parquet(literal(self.stream.uri))
            committed = {unquote(uri.rpartition("/")[2]) for uri in log.inputFiles()}
            return [file for file in visible if file.name in committed]
        with ThreadPoolExecutor(self.top.requests_at_once) as pool:
            return list(compress(visible, pool.map(self._is_parquet, visible)))

    def values(self, file: Entry) -> Values:
        return partition_values(self.origin.relative(file.uri))

    def _is_parquet(self, file: Entry) -> bool:
        """Or is meant to be. Then it is refused if it is not, where another file is skipped."""
        if _SUFFIX.search(file.name):
            return True
        return bool(_NO_SUFFIX.fullmatch(file.name) and file.size) and bool(
            _A_TASKS_OUTPUT.match(file.name) or _starts_as_parquet(self.top, file)
        )

    def _refuse_unreadable(self, path: str) -> None:
        if ":" in path:
            raise InputError(f"Hadoop cannot read {path} in {self.name}, for its colon. Rename it.")
        if formats.is_readable(path) and not (path.lower().endswith(".txt") or _is_hidden(path)):
            raise InputError(
                f"{self.name} holds both Parquet and another kind of table ({path}). "
                "Convert that, move it away, or name each kind."
            )

    def _refuse_unread(self, others: list[str], found: Selection) -> None:
        """A day that holds something is not empty. A note beside the days says nothing of one."""
        for uri in sorted([*others, *found.dead_links]):
            path = self.top.relative(uri)
            if found.passed_over and not partition_values(self.origin.relative(uri)):
                continue
            if not _is_hidden(path):
                raise InputError(
                    f"What is to be read of {self.name} holds no Parquet, but it holds {path}. "
                    "Write that as a Parquet file, or move it away."
                )
            if _SUFFIX.search(path):
                raise InputError(
                    f"Spark ignores {path}, whose name starts with _ or a dot. Rename it."
                )


def _starts_as_parquet(top: Location, file: Entry) -> bool:
    return file.size > len(MAGIC) and top.at(file.uri).read_range(0, len(MAGIC)) == MAGIC


def _is_hidden(relative: str) -> bool:
    """From Spark, that is."""
    parts = relative.split("/")
    return any(part[:1] == "." or (part[:1] == "_" and "=" not in part) for part in parts)
