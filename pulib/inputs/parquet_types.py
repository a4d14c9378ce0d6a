"""How Spark must read a column to give its true values."""

import re
from dataclasses import dataclass

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark.errors import AnalysisException
from pyspark.sql import Column
from pyspark.sql import functions as F
from pyspark.sql.types import DataType, IntegerType, LongType

from pulib.errors import InputError
from pulib.inputs.parquet import Footer, Stored, quoted, unreadable
from pulib.spark import private
from pulib.spark.session import Session

_SECONDS = {"s": "1", "ms": "0.001", "us": "0.000001", "ns": "0.000000001"}
_NANOSECONDS = re.compile(r"\(Timestamp\(isAdjustedToUTC=(true|false), timeUnit=nanoseconds")


@dataclass(frozen=True)
class Reading:
    name: str
    stored_as: DataType | None  # None where a file has only nulls, and pandas gave them no type.
    expression: str

    @property
    def column(self) -> Column:
        return F.expr(self.expression).alias(self.name)


def reading(session: Session, footer: Footer, stored: Stored) -> Reading:
    name, kind, value = stored.name, stored.arrow, quoted(stored.name)
    if pa.types.is_null(kind):
        return Reading(name, None, "null")
    if pa.types.is_duration(kind):
        return Reading(name, LongType(), _interval(value, kind.unit))
    if stored.interval and pa.types.is_int64(kind):
        return Reading(name, LongType(), _interval(value, "us"))
    if stored.interval:
        return Reading(name, IntegerType(), f"make_ym_interval(0, {value})")
    if pa.types.is_timestamp(kind) and (nanoseconds := _NANOSECONDS.search(stored.parquet)):
        micros = f"({value} div 1000)"
        local = f"timestamp_ntz'1970-01-01 00:00:00' + {_interval(micros, 'us')}"
        is_instant = nanoseconds[1] == "true"
        return Reading(name, LongType(), f"timestamp_micros({micros})" if is_instant else local)
    return Reading(name, _spark_type(session, footer, name), value)


def refuse_inner_times(footer: Footer, stored: Stored) -> None:
    """Inside a list or a struct, these would come out as bare integers."""
    has_times = "duration[" in str(stored.arrow) or _NANOSECONDS.search(stored.parquet)
    if pa.types.is_nested(stored.arrow) and has_times:
        raise _unfit(footer, stored.name)


def _interval(count: str, unit: str) -> str:
    return f"make_dt_interval(0, 0, 0, cast({count} as decimal(19)) * {_SECONDS[unit]})"


def _spark_type(session: Session, footer: Footer, name: str) -> DataType:
    path = session.java("org.apache.hadoop.fs.Path")(footer.file.uri)
    reader = session.java("org.apache.parquet.hadoop.ParquetFileReader")
    try:
        schema = reader.readFooter(session.hadoop_configuration, path).getFileMetaData().getSchema()
        return private.parquet_type(session.spark, schema.getType(footer.columns.index(name)))
    except Py4JJavaError as error:
        raise unreadable(footer.path, error.java_exception.getMessage()) from None
    except AnalysisException:
        raise _unfit(footer, name) from None


def _unfit(footer: Footer, name: str) -> InputError:
    kind = footer.shape.stored[footer.columns.index(name)].arrow
    return InputError(
        f"The column {name!r} of {footer.path} holds {kind}, which Spark cannot read. "
        "Leave the column out, or write it as text."
    )
