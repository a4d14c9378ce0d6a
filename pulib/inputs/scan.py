"""Have Spark read exactly these Parquet files, and give each row its name and its partition."""

import re
from collections.abc import Mapping, Sequence

from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from pulib.errors import InputError
from pulib.inputs.pruning import PLACE, Values, values_frame
from pulib.inputs.sources import ROW
from pulib.spark.charset import refuse_unspeakable_paths
from pulib.spark.failures import first_sentence
from pulib.storage.location import Entry, Location, literal

_AUTHORITY = r"^[^:]+:(//[^/]*)?"
_OPTIONS = {
    # Spark's own reading of partitions garbles escaped Japanese, and knows nothing of Delta's.
    "recursiveFileLookup": "true",
    # Whatever the cluster's habit is, no row is lost in silence.
    "ignoreCorruptFiles": "false",
    "ignoreMissingFiles": "false",
}


def scan(top: Location, files: Sequence[Entry], schema: StructType) -> DataFrame:
    """With ROW, and with each row's path below `top` in PLACE."""
    refuse_unspeakable_paths(file.uri for file in files)
    reader = top.session.spark.read.schema(schema).options(**_OPTIONS)
    try:
        frame = reader.parquet(*(literal(file.uri) for file in files))
    except AnalysisException as error:
        raise InputError(f"Cannot read {top}: {first_sentence(error)}") from None
    path, number = _path_below(top), (F.col("_metadata.row_index") + 1).cast("string")
    return frame.select("*", F.concat_ws(":", path, number).alias(ROW), path.alias(PLACE))


def with_partitions(
    top: Location,
    frame: DataFrame,
    files: Mapping[str, Values],
    types: Mapping[str, str] | None = None,
) -> DataFrame:
    """`files` has the values for each path in PLACE, which they replace."""
    first = next(iter(files.values()))
    if all(values == first for values in files.values()):
        columns = {k: F.lit(v).cast((types or {}).get(k, "string")) for k, v in first.items()}
        return (frame.withColumns(columns) if columns else frame).drop(PLACE)
    folders = {_folder(path): values for path, values in files.items()}
    if all(folders[_folder(path)] == values for path, values in files.items()):
        files, frame = folders, frame.withColumn(PLACE, F.regexp_replace(PLACE, "[^/]+$", ""))
    partitions = F.broadcast(values_frame(top.session, files, types))
    return frame.join(partitions, PLACE, "left").drop(PLACE)


def _folder(path: str) -> str:
    return path[: path.rfind("/") + 1]


def _path_below(top: Location) -> Column:
    depth = re.sub(_AUTHORITY, "", top.uri.rstrip("/")).count("/")
    escaped = F.regexp_replace("_metadata.file_path", f"{_AUTHORITY}(/[^/]+){{{depth}}}/", "")
    return F.url_decode(F.regexp_replace(escaped, r"\+", "%2B"))
