"""Any format but Parquet. It passes once through a strict parser, into staged Parquet."""

import re
import uuid
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import Column
from pyspark.sql import functions as F

from pulib import formats
from pulib.formats.columns import fold
from pulib.inputs.sources import ROW, Request, Rows, Source, filtered, no_rows
from pulib.storage.listing import list_data
from pulib.storage.location import Location, literal

_WORD = re.compile(r"""'[^']*'|"[^"]*"|`([^`]+)`|([^\W\d]\w*)""")
_PARTITION = re.compile(r"([^/=]+)=[^/]*/")


class FileSource(Source):
    def __init__(self, roots: list[Location], name: str, where: str | None) -> None:
        self.roots, self.name, self.where, self.skipped = roots, name, where, []
        self._top, self.files, self._relatives, self._dead_links = list_data(roots)

    def read(self, request: Request) -> Rows:
        session = self._top.session
        partitions = {
            fold(key): key for path in self._relatives for key in _PARTITION.findall(path)
        }
        wanted = [*_words(self.where), *request.optional, *request.required]
        names = list({fold(name): name for name in wanted}.values())
        required = [n for n in names if n in request.required and fold(n) not in partitions]
        optional = [name for name in names if name not in required]
        names = [*required, *optional]

        request.scratch.make_folder()
        staged = request.scratch / f"{uuid.uuid4().hex}.parquet"
        only, top = (self._relatives, str(self._top)) if self.roots[1:] else (None, self.name)
        listed = [*self._relatives, *self._dead_links]
        with self._top.reading(only) as path:
            source = formats.TableReader(path, top, required, optional, request.options, listed)
            count = _stage(source.batches(row_names=True), len(names), staged)
        self.skipped = source.skipped
        if not count:
            return no_rows(session, request)
        source.refuse_gaps(request.essential)

        columns = {
            name: F.col(f"c{index}").cast("long" if name in source.integers else "string")
            for index, name in enumerate(names)
            if name in required or name in source.found
        }
        for key in partitions.keys() - map(fold, columns):
            columns[partitions[key]] = _partition_value(partitions[key])
        schema = ", ".join(f"{name} string" for name in _staged_names(len(names)))
        frame = session.spark.read.schema(schema).parquet(literal(staged.uri))
        frame = frame.select(*(column.alias(name) for name, column in columns.items()), ROW)
        header = [*source.header, *partitions.values()]
        size = sum(file.size for file in staged.walk())
        return Rows(filtered(frame, self.where, self.name, header), header, size)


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


def _partition_value(key: str) -> Column:
    """From the row's name, which starts with its file's path."""
    return F.regexp_extract(ROW, rf"(?:^|/)\Q{key}\E=([^/]*)/", 1)


def _words(where: str | None) -> list[str]:
    """All in a filter that might name a column."""
    return [a or b for a, b in _WORD.findall(where or "") if a or b]
