"""Every call into Spark that is not its public API. Any minor version of Spark may change these."""

import json
import os
import re
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark import SparkConf, SparkContext
from pyspark.find_spark_home import _find_spark_home
from pyspark.java_gateway import launch_gateway
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import DataType, StructType

_JVM_ID = re.compile(r'"jvmId":"[^"]*"')
_USERS_CODE = re.compile(
    r'"class":"[^"]*(UDF|UDAF|UDTF|InPandas|InArrow|SerializeFromObject|TypedFilter)[^"]*"'
)


def running_gateway() -> Any:
    """The gateway to a JVM that runs already, such as spark-submit's, or else None."""
    if SparkContext._gateway is None and "PYSPARK_GATEWAY_PORT" in os.environ:
        return launch_gateway()
    return SparkContext._gateway


def spark_home() -> Path:
    """The installation that `new_gateway` starts."""
    return Path(_find_spark_home())


def new_gateway(conf: SparkConf, popen_options: dict[str, Any]) -> Any:
    return launch_gateway(conf, popen_options)


def attach(gateway: Any) -> None:
    SparkContext._ensure_initialized(gateway=gateway)


def end_gateway(gateway: Any) -> None:
    """The JVM exits when its standard input closes."""
    gateway.shutdown()
    gateway.proc.stdin.close()
    gateway.proc.wait()
    SparkContext._gateway = SparkContext._jvm = None


def stop(spark: SparkSession) -> None:
    """PySpark would wait for its accumulators' server, which looks up only twice a second."""
    context = spark.sparkContext
    server, context._accumulatorServer = context._accumulatorServer, None  # type: ignore[assignment]
    spark.stop()
    if server:
        threading.Thread(target=server.shutdown, daemon=True).start()


def has_context() -> bool:
    return SparkContext._active_spark_context is not None


def jvm() -> Any:
    return SparkContext._jvm


def hadoop_configuration(spark: SparkSession) -> Any:
    return spark.sparkContext._jsc.hadoopConfiguration()


def parquet_type(spark: SparkSession, field: Any) -> DataType:
    """Spark's type for a field of parquet-java, where inferring it would run a job."""
    apache, conf = jvm().org.apache, spark._jsparkSession.sessionState().conf()
    converter = apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter(conf)
    schema = converter.convert(apache.parquet.schema.MessageType("one", [field]))
    return StructType.fromJson(json.loads(schema.json()))[0].dataType


def collect(frame: DataFrame) -> list[pa.RecordBatch]:
    """Spark 3.5 has no `toArrow`, which is built on this."""
    return frame._collect_as_arrow()  # type: ignore[operator]


def is_deterministic(frame: DataFrame) -> bool:
    return frame._jdf.queryExecution().analyzed().deterministic()


def definition(frame: DataFrame) -> str | None:
    """What `frame` makes of its files, in words that are the same in every session.

    None if its rows may change while these words and the files stay as they are.
    """
    query = frame._jdf.queryExecution()
    plan, scans = query.optimizedPlan(), _file_scans(frame)
    if scans is None or not plan.deterministic() or not plan.subqueriesAll().isEmpty():
        return None
    steps = _JVM_ID.sub("", plan.canonicalized().toJSON())
    tables = [scan.relation().options().toString() + scan.requiredSchema().json() for scan in scans]
    return None if _USERS_CODE.search(steps) else repr([frame.dtypes, steps, tables])


def scanned_files(frame: DataFrame) -> str | None:
    """Hadoop's description of the files that are left once partitions are pruned.

    `inputFiles` ignores pruning. None if `frame` reads anything but plain files.
    """
    if (scans := _file_scans(frame)) is None:
        return None
    return "".join(
        _describe(scan.relation().location().listFiles(scan.partitionFilters(), scan.dataFilters()))
        for scan in scans
    )


def _file_scans(frame: DataFrame) -> list[Any] | None:
    leaves = list(_items(frame._jdf.queryExecution().sparkPlan().collectLeaves()))
    kinds = {leaf.getClass().getSimpleName() for leaf in leaves}
    return leaves if kinds == {"FileSourceScanExec"} else None


def _describe(listing: Any) -> str:
    if "{path=null;" not in (text := listing.toString()):
        return text
    # viewfs wraps each status in one that prints as blank. A copy of it prints properly.
    copy = jvm().org.apache.hadoop.fs.FileStatus
    files = (file for partition in _items(listing) for file in _items(partition.files()))
    return "".join(copy(file.fileStatus()).toString() for file in files)


def _items(sequence: Any) -> Iterator[Any]:
    """Of a Scala sequence."""
    return map(sequence.apply, range(sequence.size()))
