"""A Delta table gives its live rows, or is refused."""

import datetime as dt
import json

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from pulib.errors import InputError, QualityGateError
from pulib.inputs.input import Input

ROWS = pa.table({"id": [f"a{i:03}" for i in range(120)], "text": ["A storm."] * 120})
DAY = dt.date(2027, 1, 2)
DAYS = pa.table(
    {
        "id": [1, 2, 3, 4],
        "text": list("abcd"),
        "cat": ["雨 a/b%", "007", None, "007"],
        "day": [DAY, DAY, DAY, dt.date(2027, 1, 3)],
        "meta": [{"tags": ["x"]}] * 4,
    }
)


@pytest.fixture
def table(tmp_path):
    return tmp_path / "news"


def commit(table, action):
    version = DeltaTable(table).version() + 1
    (table / f"_delta_log/{version:020}.json").write_text(json.dumps(action))


def test_deleted_rows_stay_deleted(read, table):
    write_deltalake(table, ROWS)
    DeltaTable(table).delete("id < 'a040'")
    live = [(f"a{i:03}", "A storm.") for i in range(40, 120)]
    assert read(table) == read(table / "*.parquet") == live
    DeltaTable(table).delete()
    assert read(table) == []


def test_a_checkpoint_and_a_new_column_on_a_hadoop_file_system(read, table, mount):
    write_deltalake(table, ROWS[:1])
    DeltaTable(table).update({"text": "'Calm.'"})
    DeltaTable(table).create_checkpoint()
    (table / f"_delta_log/{0:020}.json").unlink()
    write_deltalake(table, ROWS[1:2].append_column("n", [[5]]), mode="append", schema_mode="merge")
    assert read(f"{mount}/news", kept=["n"]) == [("a000", "Calm.", None), ("a001", "A storm.", 5)]


@pytest.mark.parametrize(
    "configuration",
    [{}, {"delta.columnMapping.mode": "name"}, {"delta.enableDeletionVectors": "true"}],
)
def test_partitions_have_the_values_and_types_of_the_log(read, table, configuration):
    write_deltalake(table, DAYS, partition_by=["day", "cat"], configuration=configuration)
    rows = read(table, kept=["cat", "day", "meta"], where="day = '2027-01-02'")
    assert rows == [tuple(row.values()) for row in DAYS[:3].to_pylist()]
    assert read.input.describe().files == 3


def test_a_day_is_unchanged_until_its_own_files_change(session, read, table):
    def fingerprint():
        return Input(session, [str(table)], "day = '2027-01-02'").describe().fingerprint

    write_deltalake(table, DAYS[:3], partition_by=["day"])
    first = fingerprint()
    with pytest.raises(QualityGateError):
        read(table, where="day = '2027-01-03'", allow_empty=False)
    write_deltalake(table, DAYS[3:], mode="append")
    assert fingerprint() == first
    DeltaTable(table).delete("id = 1")
    assert fingerprint() != first
    assert read(table / "day=2027-01-02") == [(2, "b"), (3, "c")]


def test_a_path_that_is_not_the_table_is_refused(read, table):
    write_deltalake(table, ROWS)
    (superseded,) = table.glob("*.parquet")
    write_deltalake(table, ROWS, mode="overwrite")
    with pytest.raises(InputError, match="none of its live files"):
        read(superseded)
    with pytest.raises(InputError, match=r"holds the Delta table .*news"):
        read(table.parent)


def test_deletion_vectors_are_refused(read, table):
    write_deltalake(table, ROWS, configuration={"delta.enableDeletionVectors": "true"})
    (file,) = table.glob("*.parquet")
    vector = {"storageType": "u", "pathOrInlineDv": "0" * 20, "sizeInBytes": 40, "cardinality": 6}
    added = {"path": file.name, "size": 1, "modificationTime": 1, "partitionValues": {}}
    commit(table, {"add": added | {"dataChange": True, "deletionVector": vector}})
    with pytest.raises(InputError, match=r"deletion vectors.*table:NAME"):
        read(table)


def test_an_unknown_feature_and_a_broken_log_are_refused(read, table):
    write_deltalake(table, ROWS)
    features = {"readerFeatures": ["teleport"], "writerFeatures": ["teleport"]}
    commit(table, {"protocol": {"minReaderVersion": 3, "minWriterVersion": 7} | features})
    with pytest.raises(InputError, match="teleport"):
        read(table)
    (table / f"_delta_log/{1:020}.json").write_text("{broken")
    with pytest.raises(InputError, match="Cannot read the Delta table"):
        read(table)
