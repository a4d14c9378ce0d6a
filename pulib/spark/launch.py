"""Launch the JVM of local mode, in the background, so that Python can import meanwhile."""

import os
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import pyspark
from pyspark import SparkConf
from pyspark.errors import PySparkRuntimeError

from pulib.errors import InputError
from pulib.spark import private
from pulib.spark.charset import ASCII
from pulib.spark.java import check_java
from pulib.spark.memory import heap_megabytes

DAEMON = "pulib.spark.daemon"
_JAVA_OPTIONS = (
    "-XX:+IgnoreUnrecognizedVMOptions",
    # The JVM only moves bytes here, so its optimising compiler and concurrent collector would take
    # more from MeCab's cores than they give back.
    "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseParallelGC",
    # A heap that starts small is collected in full each time that it grows.
    "-XX:InitialRAMPercentage=15 -XX:MetaspaceSize=256m",
    # Touching a page for the first time is costly, so reuse few pages, and large ones.
    "-XX:NewRatio=4 -XX:+UseTransparentHugePages",
    # Unoptimised, Arrow's check of every byte's address is a good part of writing a row.
    "-Darrow.enable_unsafe_memory_access=true",
    # Verifying Spark's own classes takes a fifth of the start.
    "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote",
)
# Java looks for each class in one jar after another, and these hold most of the 13,000 that a run
# loads. Without an order it would try a hundred others first.
_BUSIEST_JARS = (
    *("spark-catalyst_", "scala-library-", "spark-core_", "scala-reflect-", "spark-sql_"),
    *("spark-sql-api_", "spark-config_", "spark-common-utils_", "spark-network-common_"),
    *("log4j-core-", "log4j-api-", "hadoop-client-", "parquet-", "arrow-vector-", "janino-"),
    *("jackson-databind-", "jackson-module-scala_", "netty-common-", "netty-buffer-", "antlr4-"),
)


@cache
def launch(verbose: bool, /) -> Future:
    """The gateway to the JVM: a running one, such as spark-submit's, or else a new local one."""
    if "SPARK_REMOTE" in os.environ:
        raise connect_refusal()
    return ThreadPoolExecutor(1).submit(_gateway, verbose)


def end_jvm() -> None:
    """Give back the memory of a JVM that this process launched, if no session is left in it."""
    gateway = private.running_gateway()
    if gateway and gateway.proc and not private.has_context():
        private.end_gateway(gateway)
        launch.cache_clear()


def _gateway(verbose: bool) -> Any:
    if running := private.running_gateway():
        return running
    if check_java().get("sun.jnu.encoding") in ASCII:
        os.environ["LC_ALL"] = "C.UTF-8"
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    os.environ.setdefault("PYSPARK_DRIVER_PYTHON", sys.executable)
    conf = SparkConf(loadDefaults=False).setMaster("local[*]")
    conf.set("spark.driver.memory", f"{heap_megabytes()}m")
    conf.set("spark.driver.defaultJavaOptions", " ".join(_JAVA_OPTIONS))
    conf.set("spark.driver.defaultExtraClassPath", class_path(private.spark_home() / "jars"))
    # The workers will run this same Python, which has this same PySpark.
    if "PYSPARK_PYTHON" not in os.environ and Path(pyspark.__file__).is_relative_to(sys.prefix):
        conf.set("spark.python.daemon.module", DAEMON)
    output = {} if verbose else {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    try:
        return private.new_gateway(conf, output)
    except PySparkRuntimeError:
        raise InputError("Spark's JVM did not start. Add --verbose to see why.") from None


def class_path(jars: Path) -> str:
    """Spark 4 puts it after the user's own, and before all its jars. Spark 3.5 ignores it."""
    found = (sorted(jars.glob(f"{start}*.jar")) for start in _BUSIEST_JARS)
    return os.pathsep.join(str(jar) for each in found for jar in each)


def connect_refusal() -> InputError:
    return InputError(
        "pulib needs broadcasts and Hadoop's file systems, which Spark Connect does not offer. "
        "Use a classic Spark session: unset SPARK_REMOTE, or run the job with spark-submit."
    )
