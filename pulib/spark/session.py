"""Start Spark. `sparkContext` and the JVM, which Spark Connect lacks, are reached from here."""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from typing import Any

from pyspark import AccumulatorParam, Broadcast, SparkConf, SparkContext
from pyspark.sql import DataFrame, SparkSession

from pulib.spark.launch import connect_refusal, launch

# Each of these holds only where the submitted configuration is silent.
_DEFAULTS = {
    "spark.app.name": "pulib",
    # Each result is bounded, but Spark would add up the statistics of thousands of tasks.
    "spark.driver.maxResultSize": "0",
    # A worker reuses one block's memory for the next, where it would give it back and fault it in.
    "spark.executorEnv.ARROW_DEFAULT_MEMORY_POOL": "system",
    "spark.executorEnv.MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "spark.executorEnv.MALLOC_TRIM_THRESHOLD_": str(256 << 20),
    "spark.rdd.compress": "false",  # Every pass would unpack the cache again.
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "1000",
    "spark.sql.execution.arrow.maxBytesPerBatch": "16m",
    "spark.sql.execution.pyspark.udf.faulthandler.enabled": "true",
    "spark.sql.files.openCostInBytes": "256k",
    "spark.sql.legacy.parquet.nanosAsLong": "true",
    "spark.sql.sources.partitionColumnTypeInference.enabled": "false",  # shop=007 is not 7.
    "spark.sql.parquet.columnarReaderBatchSize": "512",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
}
_LOCAL_DEFAULTS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.sql.sources.parallelPartitionDiscovery.threshold": "1000000",
}


class Session:
    def __init__(self, spark: SparkSession) -> None:
        if ".connect." in type(spark).__module__:
            raise connect_refusal()
        self.spark = spark
        self._context = spark.sparkContext

    @property
    def cores(self) -> int:
        return self._context.defaultParallelism

    @property
    def jvm(self) -> Any:
        return self._context._jvm

    @cached_property
    def hadoop_configuration(self) -> Any:
        return self._context._jsc.hadoopConfiguration()

    @cached_property
    def default_file_system(self) -> str:
        return self.hadoop_configuration.get("fs.defaultFS")

    @cached_property
    def parquet_converter(self) -> Any:
        """Turns a Parquet schema into Spark's on the driver, where inferring it would run a job."""
        parquet = self.jvm.org.apache.spark.sql.execution.datasources.parquet
        return parquet.ParquetToSparkSchemaConverter(
            self.spark._jsparkSession.sessionState().conf()
        )

    def java_array(self, kind: Any, *items: Any) -> Any:
        array = self._context._gateway.new_array(kind, len(items))  # type: ignore[union-attr]
        for index, item in enumerate(items):
            array[index] = item
        return array

    def broadcast(self, value: Any) -> Broadcast:
        return self._context.broadcast(value)

    def accumulator(self, merge: Callable[[Any, Any], Any]) -> Any:
        """A value that tasks add to, and that is None until one does."""
        return self._context.accumulator(None, _Merging(merge))

    def tasks(self) -> tuple[int, int]:
        """The finished tasks of the running stages, and all of their tasks."""
        tracker = self._context.statusTracker()
        stages = list(filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds())))
        return sum(s.numCompletedTasks for s in stages), sum(s.numTasks for s in stages)

    def describe_scanned_files(self, frame: DataFrame) -> str | None:
        """Hadoop's description of the files that are left once partitions are pruned.

        `inputFiles` ignores pruning. None if `frame` reads anything but plain files.
        """
        leaves = frame._jdf.queryExecution().sparkPlan().collectLeaves()
        descriptions = []
        for scan in _items(leaves):
            if scan.getClass().getSimpleName() != "FileSourceScanExec":
                return None
            listing = (
                scan.relation().location().listFiles(scan.partitionFilters(), scan.dataFilters())
            )
            descriptions.append(self._describe(listing))
        return "".join(descriptions)

    def _describe(self, listing: Any) -> str:
        if "{path=null;" not in (text := listing.toString()):
            return text
        # viewfs wraps each status in one that prints as blank. A copy of it prints properly.
        copy = self.jvm.org.apache.hadoop.fs.FileStatus
        files = (file for partition in _items(listing) for file in _items(partition.files()))
        return "".join(copy(file.fileStatus()).toString() for file in files)

    def collect(self, frame: DataFrame) -> list[Any]:
        """The rows as Arrow batches. Spark 3.5 has no `toArrow`, which is built on this.

        `DataFrame.collect` takes a failure of the JVM's sending thread for the end of the rows.
        """
        return frame._collect_as_arrow()  # type: ignore[operator]

    def is_deterministic(self, frame: DataFrame) -> bool:
        return frame._jdf.queryExecution().analyzed().deterministic()

    def partitions(self, frame: DataFrame) -> int:
        return frame.rdd.getNumPartitions()


def _items(sequence: Any) -> Iterator[Any]:
    """Of a Scala sequence."""
    return map(sequence.apply, range(sequence.size()))


class _Merging(AccumulatorParam):
    def __init__(self, merge: Callable[[Any, Any], Any]) -> None:
        self.merge = merge

    def zero(self, value: Any) -> None:
        return None

    def addInPlace(self, left: Any, right: Any) -> Any:
        if left is None or right is None:
            return right if left is None else left
        return self.merge(left, right)


@contextmanager
def open_session(verbose: bool = False) -> Iterator[Session]:
    """The running session, the one that spark-submit configured, or else a new local one."""
    if active := SparkSession.getActiveSession():
        yield Session(active)
        return
    gateway = launch(verbose)
    import_module("pandas")  # PySpark will need it, and the JVM is not ready yet.
    SparkContext._ensure_initialized(gateway=gateway.result())
    spark = _configured(verbose)
    try:
        yield Session(spark)
    finally:
        spark.stop()


def _configured(verbose: bool) -> SparkSession:
    conf = SparkConf()
    local = conf.get("spark.master", "local").startswith("local")
    defaults = _DEFAULTS | (_LOCAL_DEFAULTS if local else {})
    if local:
        # Otherwise the workers would be whichever python3 is first on the PATH.
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    if not verbose:
        defaults["spark.log.level"] = "OFF"
        for name in ("DataFrameQueryContextLogger", "SQLQueryContextLogger", "py4j"):
            logging.getLogger(name).disabled = True
    if local and not (verbose or conf.contains("spark.log.level")):
        # When a job fails, its other Python workers may print traces through the JVM.
        jvm: Any = SparkContext._jvm
        jvm.java.lang.System.setErr(jvm.org.apache.commons.io.output.NullPrintStream())
    for key, value in defaults.items():
        conf.setIfMissing(key, value)
    return SparkSession.builder.config(conf=conf).getOrCreate()
