"""Spark starts on one core. Let another load what the first job of a local session will need."""

import threading
from collections.abc import Callable
from contextlib import suppress

from pyspark.sql import SparkSession

from pulib.spark import private


def load_reflection() -> None:
    """Scala's, while the context starts. None of it is Spark's, so no two classes can deadlock."""
    _in_background(lambda: private.jvm().scala.reflect.runtime.package.universe())


def start_workers(spark: SparkSession) -> None:
    """While the inputs are opened, a job of one row makes the workers' daemon import pulib."""

    def run() -> None:
        row = spark.range(1, numPartitions=1)
        private.collect(row.mapInArrow(lambda batches: batches, row.schema))

    _in_background(run)


def _in_background(work: Callable[[], object]) -> None:
    def attempt() -> None:
        # The session may be stopped meanwhile. Any lasting fault will fail the real job too.
        with suppress(Exception):
            work()

    threading.Thread(target=attempt, daemon=True).start()
