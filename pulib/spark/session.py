"""Start Spark. `sparkContext` and the JVM, which Spark Connect lacks, are reached from here."""

import logging
import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, reduce
from importlib import import_module
from typing import Any

from pyspark import AccumulatorParam, Broadcast, SparkConf
from pyspark.sql import DataFrame, SparkSession

from pulib.spark import private, warming
from pulib.spark.launch import DAEMON, connect_refusal, launch
from pulib.spark.metastore import has_metastore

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
}
_SQL_DEFAULTS = {  # Only these can be set in a session that runs already.
    "spark.sql.execution.arrow.maxRecordsPerBatch": "1000",
    "spark.sql.execution.arrow.maxBytesPerBatch": "16m",
    "spark.sql.execution.pyspark.udf.faulthandler.enabled": "true",
    "spark.sql.files.openCostInBytes": "256k",
    "spark.sql.legacy.parquet.nanosAsLong": "true",
    "spark.sql.sources.partitionColumnTypeInference.enabled": "false",  # shop=007 is not 7.
    # Spark would look each named file up in a task of its own.
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": "64",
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

# PySpark says this at every pass, although a pass hands over Arrow batches and no pandas at all.
warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas", FutureWarning)


class Session:
    def __init__(self, spark: SparkSession) -> None:
        if ".connect." in type(spark).__module__:
            raise connect_refusal()
        self.spark = spark
        self._context = spark.sparkContext
        self._classes: dict[str, Any] = {}

    @property
    def cores(self) -> int:
        return self._context.defaultParallelism

    @contextmanager
    def configured(self) -> Iterator[None]:
        """Lend pulib's defaults to a caller's session, where that has no value of its own."""
        lent = [key for key in _SQL_DEFAULTS if self.spark.conf.get(key, None) is None]
        for key in lent:
            self.spark.conf.set(key, _SQL_DEFAULTS[key])
        try:
            yield
        finally:
            for key in lent:
                self.spark.conf.unset(key)

    def java(self, name: str) -> Any:
        """A class. Py4J would ask the JVM for each part of its name, every time."""
        if name not in self._classes:
            self._classes[name] = reduce(getattr, name.split("."), private.jvm())
        return self._classes[name]

    @cached_property
    def hadoop_configuration(self) -> Any:
        return private.hadoop_configuration(self.spark)

    @cached_property
    def default_file_system(self) -> str:
        return self.hadoop_configuration.get("fs.defaultFS")

    def java_array(self, kind: Any, *items: Any) -> Any:
        array = private.running_gateway().new_array(kind, len(items))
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

    def cancel(self) -> None:
        self._context.cancelAllJobs()

    def collect(self, frame: DataFrame) -> list[Any]:
        """The rows as Arrow batches.

        `DataFrame.collect` takes a failure of the JVM's sending thread for the end of the rows.
        """
        return private.collect(frame)

    def partitions(self, frame: DataFrame) -> int:
        return frame.rdd.getNumPartitions()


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
def open_session(verbose: bool = False, catalog: bool = False) -> Iterator[Session]:
    """The running session, the one that spark-submit configured, or else a new local one.

    With `catalog`, a new session sees the tables of the Hive metastore, if there is one.
    """
    if private.has_context():  # A session is "active" only in the thread that made it.
        session = Session(SparkSession.getActiveSession() or SparkSession.builder.getOrCreate())
        with session.configured():
            yield session
        return
    gateway = launch(verbose)
    import_module("pandas")  # PySpark will need it, and the JVM is not ready yet.
    private.attach(gateway.result())
    warming.load_reflection()
    on_interrupt = signal.getsignal(signal.SIGINT)
    spark = _configured(verbose, catalog)
    if signal.getsignal(signal.SIGINT) is not on_interrupt:
        # PySpark's handler calls the JVM in the middle of another call, and so fails itself.
        signal.signal(signal.SIGINT, on_interrupt)
    try:
        if spark.conf.get("spark.python.daemon.module", None) == DAEMON:
            warming.start_workers(spark)
        yield Session(spark)
    finally:
        private.stop(spark)


def _configured(verbose: bool, catalog: bool) -> SparkSession:
    conf = SparkConf()
    local = conf.get("spark.master", "local").startswith("local")
    defaults = _DEFAULTS | _SQL_DEFAULTS | (_LOCAL_DEFAULTS if local else {})
    if catalog and has_metastore(conf):
        defaults["spark.sql.catalogImplementation"] = "hive"
    if local:
        # Otherwise the workers would be whichever python3 is first on the PATH.
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    if not verbose:
        defaults["spark.log.level"] = "OFF"
        for name in ("DataFrameQueryContextLogger", "SQLQueryContextLogger", "py4j"):
            logging.getLogger(name).disabled = True
    if local and not (verbose or conf.contains("spark.log.level")):
        # When a job fails, its other Python workers may print traces through the JVM.
        jvm = private.jvm()
        jvm.java.lang.System.setErr(jvm.org.apache.commons.io.output.NullPrintStream())
    for key, value in defaults.items():
        conf.setIfMissing(key, value)
    return SparkSession.builder.config(conf=conf).getOrCreate()
