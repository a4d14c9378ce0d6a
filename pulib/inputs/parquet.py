"""What Parquet files' footers say, including what Spark's reader gets wrong."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from py4j.protocol import Py4JJavaError
from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StructField, StructType

from pulib.errors import InputError
from pulib.spark.failures import first_sentence
from pulib.spark.session import Session

_NANOSECONDS = re.compile(r"^  \w+ int64 (.+) \(TIMESTAMP\(NANOS,(true|false)\)\)", re.M)
_UNTYPED = re.compile(r"^  \w+ int32 (.+) \(UNKNOWN\)", re.M)


@dataclass(frozen=True)
class Footer:
    path: str
    row_groups: int
    is_empty: bool
    schema: str  # As Parquet prints it.
    fields: list[StructField]

    @staticmethod
    def of(session: Session, uri: str) -> "Footer":
        apache, path = session.jvm.org.apache, uri.removeprefix("file:")
        reader, configuration = (
            apache.parquet.hadoop.ParquetFileReader,
            session.hadoop_configuration,
        )
        try:
            footer = reader.readFooter(configuration, apache.hadoop.fs.Path(uri))
            schema = footer.getFileMetaData().getSchema()
            converted = session.parquet_converter.convert(schema).json()
        except Py4JJavaError as error:
            cause = error.java_exception.getMessage()
            raise _unreadable(path, cause) from None
        except AnalysisException as error:
            raise _unreadable(path, first_sentence(error)) from None
        groups = footer.getBlocks()
        is_empty = len(groups) < 2 and not sum(group.getRowCount() for group in groups)
        fields = StructType.fromJson(json.loads(converted)).fields
        return Footer(path, len(groups), is_empty, schema.toString(), fields)

    @property
    def columns(self) -> list[str]:
        return [field.name for field in self.fields]

    @property
    def typed_fields(self) -> list[StructField]:
        """Where a column is all null, pandas gives it no type, and Spark takes it for integers."""
        untyped = _UNTYPED.findall(self.schema)
        return [field for field in self.fields if field.name not in untyped]


def merged_schema(footers: Sequence[Footer]) -> StructType:
    """Every column that has a type in any of the files."""
    merged: dict[str, tuple[StructField, Footer]] = {}
    for footer in footers:
        for field in footer.typed_fields:
            earlier, other = merged.setdefault(field.name, (field, footer))
            if earlier.dataType != field.dataType:
                raise InputError(
                    f"Cannot read {footer.path} beside {other.path}: its column {field.name!r} "
                    "has another type. Write them alike, or name each of them."
                )
    return StructType([field for field, _ in merged.values()])


def mended(frame: DataFrame, footers: Sequence[Footer]) -> DataFrame:
    """With pandas' nanosecond timestamps, which Spark reads as integers, and its null columns."""
    columns = {
        name: F.lit(None) for each in footers for name in each.columns if name not in frame.columns
    }
    for name, utc in _NANOSECONDS.findall("".join(each.schema for each in footers)):
        columns[name] = _timestamp(name, is_instant=utc == "true")
    return frame.withColumns(columns) if columns else frame


def _timestamp(name: str, is_instant: bool) -> Column:
    micros = f"({quoted(name)} div 1000)"
    if is_instant:
        return F.expr(f"timestamp_micros({micros})")
    since_1970 = f"make_dt_interval(0, 0, 0, cast({micros} as decimal(19)) * 0.000001)"
    return F.expr(f"timestamp_ntz'1970-01-01 00:00:00' + {since_1970}")


def _unreadable(path: str, cause: str) -> InputError:
    return InputError(f"Cannot read {path} as Parquet ({cause}). Write it again, or move it away.")


def quoted(column: str) -> str:
    """
    >>> quoted("a.b`c")
    '`a.b``c`'
    """
    return "`" + column.replace("`", "``") + "`"
