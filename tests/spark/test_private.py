"""One test for each private call, so that a new Spark names the one that it broke."""

import re
import threading
from pathlib import Path
from queue import SimpleQueue
from socketserver import BaseServer
from unittest.mock import Mock

import pandas as pd
import pytest
from pyspark.sql.types import DateType

from pulib.spark import private
from pulib.storage.location import parse_entries


@pytest.fixture
def day(spark, tmp_path):
    pd.DataFrame({"id": [1, 2], "dt": ["a", "b"]}).to_parquet(tmp_path, partition_cols=["dt"])
    return spark.read.schema("id long, dt string").parquet(str(tmp_path)).where("dt = 'b'")


def test_no_other_module_makes_one():
    call = re.compile(r"\._(j(vm|sc|df|spark\w+)|gateway|collect_as\w+)\b|Context\._|java_gateway")
    sources = Path(private.__file__).parents[1].rglob("*.py")
    assert [file.name for file in sources if call.search(file.read_text())] == ["private.py"]


def test_new_gateway_attach_and_has_context(spark):
    assert private.has_context()


def test_running_gateway_and_jvm(spark):
    assert private.running_gateway().jvm.Math.abs(-2) == private.jvm().Math.abs(-2) == 2


def test_hadoop_configuration(spark):
    assert private.hadoop_configuration(spark).get("fs.defaultFS") == "file:///"


def test_parquet_type(session):
    parser = session.java("org.apache.parquet.schema.MessageTypeParser")
    field = parser.parseMessageType("message m { optional int32 day (DATE); }").getType(0)
    assert private.parquet_type(session.spark, field) == DateType()


def test_collect(spark):
    assert [row["id"] for b in private.collect(spark.range(2)) for row in b.to_pylist()] == [0, 1]


def test_is_deterministic(day):
    assert private.is_deterministic(day)
    assert not private.is_deterministic(day.where("rand() < 0.5"))


def test_definition(day):
    assert private.definition(day.where("id > 1")) not in (None, private.definition(day))


def test_scanned_files(day, tmp_path):
    (file,) = (tmp_path / "dt=b").iterdir()
    (entry,) = parse_entries(private.scanned_files(day))
    assert (entry.uri, entry.size) == (f"file:{file}", file.stat().st_size)


def test_spark_home(session):
    running = Path(session.java("java.lang.System").getenv("SPARK_HOME"))
    assert private.spark_home().samefile(running)


def test_stop_leaves_the_accumulators_server_to_another_thread(spark):
    assert isinstance(spark.sparkContext._accumulatorServer, BaseServer)
    threads = SimpleQueue()
    server = Mock(shutdown=lambda: threads.put(threading.current_thread()))
    stopped = Mock(sparkContext=Mock(_accumulatorServer=server))
    private.stop(stopped)
    stopped.stop.assert_called_once()
    assert threads.get(timeout=60) is not threading.current_thread()
