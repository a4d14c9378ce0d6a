"""Codecs and types that other writers use, and Spark does not."""

import datetime as dt

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pulib.errors import InputError

TABLE = pa.table({"id": ["a1", "a2"], "text": ["A storm.", "東京"]})
ROWS = [("a1", "A storm."), ("a2", "東京")]
KEY = "00000000-0000-4000-8000-000000000001"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "a.parquet"


def from_duckdb(file, columns):
    duckdb.sql(f"SELECT {columns}").write_parquet(str(file))
    return file


def test_brotli_beside_another_codec(read, tmp_path):
    for day, codec in enumerate(["brotli", "zstd"]):
        (tmp_path / f"dt={day}").mkdir()
        pq.write_table(TABLE.drop("id"), tmp_path / f"dt={day}/a.parquet", compression=codec)
    assert read(tmp_path, kept=["dt"]) == [
        (f"dt={day}/a.parquet:{number}", text, day)
        for day in "01"
        for number, (_, text) in enumerate(ROWS, 1)
    ]


def test_a_column_that_is_not_used_is_never_in_the_way(read, file, tmp_path):
    odd = "time '09:30:00' t, uuid() row_key, [uuid()] keys, 1 n"
    from_duckdb(file, f"'a1' id, 'A storm.' AS text, {odd}")
    pq.write_table(TABLE[1:].append_column("n", [["one"]]), tmp_path / "b.parquet")
    assert read(tmp_path) == ROWS
    with pytest.raises(InputError, match=r"'keys' of .*a\.parquet holds list"):
        read(tmp_path, kept=["keys"])


def test_uuids_times_and_intervals_are_text(read, file):
    from_duckdb(
        file, f"uuid '{KEY}' id, 'a' AS text, time '09:30:00' t, interval '1 day 2 hours' d"
    )
    assert read(file, kept=["t", "d"], where=f"id = '{KEY}'") == [
        (KEY, "a", "09:30:00", "26:00:00")
    ]


def test_durations_keep_their_length_in_any_unit(read, tmp_path):
    lengths = {
        "s": dt.timedelta(days=400, seconds=1),
        "ms": dt.timedelta(seconds=-90.5),
        "us": dt.timedelta(microseconds=1),
        "ns": dt.timedelta(minutes=90),
    }
    for unit, length in lengths.items():
        table = pa.table({"id": [unit], "text": ["a"], "d": pa.array([length], pa.duration(unit))})
        pq.write_table(table, tmp_path / f"{unit}.parquet")
    kept = {row[0]: row[2] for row in read(tmp_path, kept=["d"], where="d != interval 1 hour")}
    assert kept["ns"] == "1:30:00"
    assert {unit: pd.Timedelta(text) for unit, text in kept.items()} == lengths


def test_a_duration_that_spark_wrote(read, spark, tmp_path):
    spark.sql("SELECT 1 id, 'a' text, interval 90 minutes d").write.parquet(str(tmp_path / "in"))
    assert read(tmp_path / "in", kept=["d"]) == [(1, "a", "1:30:00")]


def test_durations_in_a_list_are_refused(read, file):
    pq.write_table(TABLE.append_column("laps", [[[dt.timedelta(1)]] * 2]), file)
    with pytest.raises(InputError, match="'laps'"):
        read(file, kept=["laps"])


def test_a_column_name_with_a_line_break_as_spreadsheets_have(read, file):
    pq.write_table(TABLE.add_column(0, "発行\n  日", [[1, 2]]), file)
    assert read(file, kept=["発行日"]) == [(*ROWS[0], 1), (*ROWS[1], 2)]


def test_a_footer_larger_than_the_first_request(read, file):
    pq.write_table(TABLE.replace_schema_metadata({"note": "x" * 10_000}), file)
    assert read(file) == ROWS
