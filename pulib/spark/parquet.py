"""What a Parquet file's footer says that Spark's reader does not."""

import re
from dataclasses import dataclass

from py4j.protocol import Py4JJavaError
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from pulib.errors import InputError
from pulib.spark.session import Session

_NANOSECONDS = re.compile(r"^  \w+ int64 (.+) \(TIMESTAMP\(NANOS,(true|false)\)\)", re.M)


@dataclass(frozen=True)
class Footer:
    row_groups: int
    nanoseconds: dict[str, bool]  # For each such timestamp column: is it an instant?

    @staticmethod
    def of(session: Session, uri: str) -> "Footer":
        apache = session.jvm.org.apache
        path = apache.hadoop.fs.Path(uri)
        reader = apache.parquet.hadoop.ParquetFileReader
        try:
            footer = reader.readFooter(session.hadoop_configuration, path)
        except Py4JJavaError as error:
            cause = error.java_exception.getMessage()
            raise InputError(
                f"Cannot read {uri.removeprefix('file:')} as Parquet ({cause}). "
                "Write it again, or move it away."
            ) from None
        columns = _NANOSECONDS.findall(footer.getFileMetaData().getSchema().toString())
        return Footer(footer.getBlocks().size(), {name: utc == "true" for name, utc in columns})

    def with_timestamps(self, frame: DataFrame) -> DataFrame:
        """Spark can read pandas' nanosecond timestamps only as integers. Make them times again."""
        for name, is_instant in self.nanoseconds.items():
            micros = f"({quoted(name)} div 1000)"
            since_1970 = f"make_dt_interval(0, 0, 0, cast({micros} as decimal(19)) * 0.000001)"
            local = f"timestamp_ntz'1970-01-01 00:00:00' + {since_1970}"
            frame = frame.withColumn(
                name, F.expr(f"timestamp_micros({micros})" if is_instant else local)
            )
        return frame


def quoted(column: str) -> str:
    """
    >>> quoted("a.b`c")
    '`a.b``c`'
    """
    return "`" + column.replace("`", "``") + "`"
