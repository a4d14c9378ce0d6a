"""Put a run's rows in order on the cluster, and stream them through the driver."""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow.parquet as pq
from pyspark.sql import Column, DataFrame

from pulib.errors import InputError
from pulib.formats.values import id_text
from pulib.record.base import RunFacts
from pulib.review.corpus import kept_cells
from pulib.storage.listing import data_paths
from pulib.storage.location import Location, literal
from pulib.storage.output import write_parts
from pulib.text.kept import is_kept, kept_names

_ROW_GROUP_BYTES, _BATCH_ROWS = 8_000_000, 200


def read_table(folder: Location, run: RunFacts) -> DataFrame:
    """A table that a run wrote. Its kept columns, which come last, get their numbered names."""
    written = {name for name in run.files if name.startswith(f"{folder.name}/")}
    present = {f"{folder.name}/{name}" for name in data_paths(folder)}
    if any(name.endswith(".parquet") for name in written ^ present):
        raise InputError(f"{folder} does not hold the files that the run wrote. Run it again.")
    frame = folder.session.spark.read.parquet(literal(folder.uri))
    kept = kept_names(len(run.settings["keep"]))
    return frame.toDF(*frame.columns[: len(frame.columns) - len(kept)], *kept)


@dataclass(frozen=True)
class SortedRows:
    """One Parquet file, so that the driver never holds more than a few of its rows."""

    file: Location
    count: int

    @staticmethod
    def of(frame: DataFrame, order: Sequence[Column], scratch: Location) -> "SortedRows":
        folder = scratch / uuid.uuid4().hex
        own = [name for name in frame.columns if not is_kept(name)]
        ordered = frame.select(*own, *kept_cells(frame)).repartition(1).sortWithinPartitions(*order)
        options = {"parquet.block.size": str(_ROW_GROUP_BYTES), "maxRecordsPerFile": "0"}
        write_parts(ordered.write.options(**options), folder)
        (entry,) = (each for each in folder.children() if each.name.endswith(".parquet"))
        with (file := folder.at(entry.uri)).reading() as path:
            return SortedRows(file, pq.read_metadata(path).num_rows)

    def rows(self) -> Iterator[tuple[dict[str, Any], list[Any]]]:
        """Each row, with its id as text, and its kept values."""
        with self.file.reading() as path, pq.ParquetFile(path, pre_buffer=False) as file:
            kept = list(filter(is_kept, file.schema_arrow.names))
            for batch in file.iter_batches(_BATCH_ROWS):
                ids = id_text(batch["id"]).fill_null("")
                for row in batch.drop_columns("id").append_column("id", ids).to_pylist():
                    yield row, [row[name] for name in kept]
