"""Any format but Parquet. It passes once through a strict parser, into staged Parquet."""

import re
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from pulib import formats
from pulib.errors import InputError
from pulib.formats.columns import fold
from pulib.inputs.pruning import partition_values, select_files
from pulib.inputs.sources import ROW, Request, Rows, Source, filtered, no_rows
from pulib.storage.listing import common_folder, data_files
from pulib.storage.location import Entry, Location, literal

_WORD = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`([^`]+)`|([^\W\d]\w*)""")


class FileSource(Source):
    def __init__(self, roots: list[Location], name: str, where: str | None) -> None:
        self.roots, self.name, self.where, self.skipped = roots, name, where, []
        self._top = roots[0] if len(roots) == 1 else roots[0].at(common_folder(roots))
        selection = select_files(self._top, list(map(_entry, roots)), where)
        self.files, self._passed_over = selection.files, selection.passed_over
        self._relatives = [self._top.relative(file.uri) for file in selection.files]
        self._dead_links = list(map(self._top.relative, selection.dead_links))

    def read(self, request: Request) -> Rows:
        request.scratch.make_folder()
        staged = request.scratch / f"{uuid.uuid4().hex}.parquet"
        count = 0
        if self._relatives or self._dead_links or not self._passed_over:
            with self._reader(request, self._relatives, self._dead_links) as reader:
                count = _stage(reader.batches(row_names=True), len(reader.names), staged)
            self.skipped = reader.skipped
        if not count:
            return replace(no_rows(self._top.session, request), has_rows=bool(self._passed_over))
        reader.refuse_gaps(request.essential)
        frame = _staged_frame(reader, staged)
        size = sum(file.size for file in staged.walk())
        return Rows(self._filtered(frame, request, reader.header), reader.header, size)

    @contextmanager
    def _reader(
        self, request: Request, relatives: Sequence[str], dead_links: Sequence[str] = ()
    ) -> Iterator[formats.TableReader]:
        wanted = [*_words(self.where), *request.optional, *request.required]
        names = {fold(name): name for name in wanted}.values()
        required = [name for name in names if name in request.required]
        optional = [name for name in names if name not in required]
        is_part = len(self.roots) > 1 or self._passed_over
        name = str(self._top) if self.roots[1:] else self.name
        with self._top.reading(relatives if is_part else None) as path:
            listed = [*relatives, *dead_links]
            yield formats.TableReader(
                path, name, required, optional, request.options, listed, partition_values
            )

    def _filtered(self, frame: DataFrame, request: Request, header: list[str]) -> DataFrame:
        """A column that the first or the last of the other partitions has is null in these."""
        with suppress(InputError):
            return filtered(frame, self.where, self.name, header)
        present = set(map(fold, frame.columns))
        for partition in self._passed_over[:1] + self._passed_over[-1:]:
            paths = [
                self._top.relative(file.uri) for file in data_files(self._top.at(partition.uri))
            ]
            with suppress(InputError), self._reader(request, paths[-1:]) as reader:
                next(reader.batches(), None)
                added = (name for name in reader.found if fold(name) not in present)
                frame = frame.withColumns(dict.fromkeys(added, F.lit(None).cast("string")))
        return filtered(frame, self.where, self.name, header)


def _entry(root: Location) -> Entry:
    if (entry := root.entry()) is None:
        raise InputError(f"{root} does not exist. Check the path.")
    return entry


def _staged_frame(reader: formats.TableReader, staged: Location) -> DataFrame:
    schema = ", ".join(f"{name} string" for name in _staged_names(len(reader.names)))
    columns = [
        F.col(f"c{index}").cast("long" if name in reader.integers else "string").alias(name)
        for index, name in enumerate(reader.names)
        if name in reader.found
    ]
    frame = staged.session.spark.read.schema(schema).parquet(literal(staged.uri))
    return frame.select(*columns, ROW)


def _stage(batches: Iterator[pa.RecordBatch], width: int, staged: Location) -> int:
    """Each batch is a row group, so Spark can split the file between all cores. Counts the rows."""
    schema = pa.schema([(name, pa.string()) for name in _staged_names(width)])
    plain = {"compression": "none", "use_dictionary": False, "write_statistics": False}
    count = 0
    with staged.writing() as path, pq.ParquetWriter(path, schema, **plain) as writer:
        for batch in batches:
            writer.write_batch(batch.rename_columns(schema.names))
            count += len(batch)
    return count


def _staged_names(width: int) -> list[str]:
    return [*(f"c{index}" for index in range(width)), ROW]


def _words(where: str | None) -> list[str]:
    """All in a filter that might name a column."""
    return [a or b for a, b in _WORD.findall(where or "") if a or b]
