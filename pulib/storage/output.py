"""Write a DataFrame as a folder of Parquet files of a sensible size."""

import math
from collections.abc import Container, Iterable

from pyspark.sql import DataFrame, DataFrameWriter

from pulib.errors import InputError
from pulib.storage.location import Location, literal

_FEW_FILES = 8
_TINY_BYTES, _GOOD_BYTES = 4_000_000, 32_000_000


def write_parts(writer: DataFrameWriter, folder: Location) -> None:
    """Hadoop's usual committer renames each file twice, and on an object store that is copying.

    Its second algorithm renames once. A failed job then leaves a part, but that is never published.
    """
    if not folder.can_rename:
        writer = writer.option("mapreduce.fileoutputcommitter.algorithm.version", "2")
    writer.parquet(folder.uri)


def write_parquet(frame: DataFrame, folder: Location) -> None:
    """Scores are far smaller than their text, so tasks may leave many tiny files. Join those."""
    write_parts(frame.write, folder)
    if not folder.can_rename:  # Joining would copy them all again.
        return
    sizes = [entry.size for entry in folder.children() if entry.name.endswith(".parquet")]
    if len(sizes) > _FEW_FILES and sum(sizes) < _TINY_BYTES * len(sizes):
        splinters = folder.parent / f"{folder.name}-splinters"
        folder.move_to(splinters)
        joined = frame.sparkSession.read.schema(frame.schema).parquet(literal(splinters.uri))
        joined.coalesce(math.ceil(sum(sizes) / _GOOD_BYTES)).write.parquet(folder.uri)
        splinters.delete()


def refuse_reserved(kept: Iterable[str], columns: Container[str]) -> None:
    for name in kept:
        if name.lower() in columns:
            raise InputError(f"--keep {name} would clash with a column of the output. Rename it.")
