"""What Parquet files' footers say. Spark would take one file's columns for all."""

import json
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from pulib.errors import InputError
from pulib.storage.location import Entry, Location

MAGIC = b"PAR1"
_TAIL_BYTES = 4096  # Most footers fit, and the others take a second request.
_FIELD = re.compile(r"^  (?:required|optional|repeated) .*(?:\n(?:    .*|  \}))*", re.M)
_SPARKS_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"


class Stored(NamedTuple):
    """A column of a file."""

    name: str
    arrow: pa.DataType
    parquet: str  # As Arrow prints its part of the schema.
    interval: str | None  # Spark stores one as an integer, and names its type beside it.


@dataclass(frozen=True, eq=False)
class Shape:
    """A file's columns. Thousands of files share one object, which is quick to tell apart."""

    stored: tuple[Stored, ...]


@dataclass(frozen=True)
class Footer:
    file: Entry
    rows: int
    row_groups: int
    codec: str | None
    shape: Shape

    @property
    def path(self) -> str:
        return self.file.uri.removeprefix("file:")

    @property
    def columns(self) -> list[str]:
        return [column.name for column in self.shape.stored]


def read_footers(top: Location, files: Sequence[Entry]) -> list[Footer]:
    with ThreadPoolExecutor(top.requests_at_once) as pool:
        return list(pool.map(partial(_footer, top), files))


def _footer(top: Location, file: Entry) -> Footer:
    location = top.at(file.uri)

    def tail(count: int) -> bytes:
        return location.read_range(max(0, file.size - count), min(count, file.size))

    data = tail(_TAIL_BYTES)
    if data.endswith(MAGIC) and (size := int.from_bytes(data[-8:-4], "little") + 8) > len(data):
        data = tail(size)
    try:
        footer = pq.read_metadata(pa.BufferReader(data))
        schema = footer.schema.to_arrow_schema().remove_metadata()
    except (pa.ArrowException, OSError) as error:
        raise unreadable(str(location), str(error).partition(". ")[0].strip()) from None
    printed = str(footer.schema).partition("\n")[2]
    sparks = (footer.metadata or {}).get(_SPARKS_SCHEMA)
    shape = _shape(schema.serialize().to_pybytes(), printed, sparks)
    codec = footer.row_group(0).column(0).compression if footer.num_rows and schema else None
    return Footer(file, footer.num_rows, footer.num_row_groups, codec, shape)


@lru_cache(1024)
def _shape(arrows: bytes, printed: str, sparks: bytes | None) -> Shape:
    """From Arrow's, Parquet's and Spark's accounts of the columns."""
    fields = json.loads(sparks)["fields"] if sparks and b'"interval ' in sparks else []
    intervals = {f["name"]: f["type"] for f in fields if str(f["type"]).startswith("interval ")}
    columns = zip(pa.ipc.read_schema(pa.py_buffer(arrows)), _FIELD.findall(printed), strict=True)
    return Shape(tuple(Stored(f.name, f.type, text, intervals.get(f.name)) for f, text in columns))


def unreadable(path: str, cause: str) -> InputError:
    return InputError(f"Cannot read {path} as Parquet ({cause}). Write it again, or move it away.")


def quoted(column: str) -> str:
    """
    >>> quoted("a.b`c")
    '`a.b``c`'
    """
    return "`" + column.replace("`", "``") + "`"
