"""Parquet that Arrow reads and Spark does not. It passes through the driver, into staged copies."""

import re
import struct
from collections.abc import Sequence
from uuid import UUID

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pulib.errors import InputError
from pulib.inputs.parquet import Footer, Stored, unreadable
from pulib.storage.location import Entry, Location

_FOREIGN = re.compile(r"[^\n]* \((UUID|Time|Interval|Float16)(\(.*\))?\);$")
_BATCH_ROWS = 2000
_DAY_MS = 86_400_000


def needs_copy(footer: Footer, columns: Sequence[Stored]) -> bool:
    return footer.codec == "BROTLI" or any(map(_foreign_type, columns))


def copy(footer: Footer, columns: Sequence[Stored], source: Location, target: Location) -> Entry:
    """These columns, in the same order of rows, as types that Spark has."""
    target.parent.make_folder()
    # Arrow reads these as times with no zone, and would write them so.
    options = {"use_deprecated_int96_timestamps": any(" int96 " in c.parquet for c in columns)}
    with source.reading() as path, target.writing() as staged, pq.ParquetFile(path) as file:
        schema = _converted(file.schema_arrow.empty_table(), columns, footer).schema
        with pq.ParquetWriter(staged, schema, **options) as writer:
            try:
                for batch in file.iter_batches(_BATCH_ROWS, columns=schema.names):
                    writer.write_table(_converted(pa.table(batch), columns, footer))
            except pa.ArrowException as error:
                raise unreadable(footer.path, str(error)) from None
    return next(target.walk())


def _foreign_type(column: Stored) -> str | None:
    found = _FOREIGN.match(column.parquet)
    return found[1] if found else None


def _converted(table: pa.Table, columns: Sequence[Stored], footer: Footer) -> pa.Table:
    values = {each.name: _values(table[each.name], each, footer) for each in columns}
    return pa.table(values, metadata=table.schema.metadata)


def _values(values: pa.ChunkedArray, column: Stored, footer: Footer) -> pa.Array:
    match _foreign_type(column):
        case "UUID":
            cells = values.cast(pa.binary(16)).to_pylist()
            return pa.array([each and str(UUID(bytes=each)) for each in cells], pa.string())
        case "Time":
            return pc.replace_substring_regex(values.cast(pa.string()), r"\.0+$", "")
        case "Float16":
            return values.cast(pa.float32())
        case "Interval":
            lengths = [each and _milliseconds(each, column, footer) for each in values.to_pylist()]
            return pa.array(lengths, pa.duration("ms"))
    return values


def _milliseconds(interval: bytes, column: Stored, footer: Footer) -> int:
    months, days, milliseconds = struct.unpack("<III", interval)
    if months:
        raise InputError(
            f"The column {column.name!r} of {footer.path} counts in months, which have no one "
            "length. Leave the column out, or write it as text."
        )
    return days * _DAY_MS + milliseconds
