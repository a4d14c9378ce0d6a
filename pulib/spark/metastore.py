"""Whether Spark's catalog should be a Hive metastore. By itself, a job's catalog is empty."""

import re
from pathlib import Path

from pyspark import SparkConf

from pulib.spark import private

_NAMES_ONE = re.compile(r"hive\.metastore\.|javax\.jdo\.|derby\.system\.home")


def has_metastore(conf: SparkConf) -> bool:
    """Given none, Hive would make an empty one in the working folder, and take seconds over it."""
    loader = private.jvm().java.lang.Thread.currentThread().getContextClassLoader()
    return bool(loader.getResource("org/apache/hadoop/hive/conf/HiveConf.class")) and bool(
        loader.getResource("hive-site.xml")
        or _NAMES_ONE.search(repr(conf.getAll()))
        or Path("metastore_db").is_dir()
        or Path("hive-site.xml").exists()  # Where --files leaves it, in cluster mode.
    )
