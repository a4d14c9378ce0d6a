"""Folders as the writers of lakes leave them: no row is lost or added in silence."""

import json
import os

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pulib.errors import InputError, PulibError, QualityGateError
from pulib.inputs.input import Input

ROWS = pa.table({"id": [f"a{i:03}" for i in range(120)], "text": ["A storm."] * 120})
IDS = ROWS["id"].to_pylist()


@pytest.fixture
def put(tmp_path):
    def write(name, content=ROWS[:2]):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            (tmp_path / name).write_text(content)
        else:
            pq.write_table(content, tmp_path / name)

    return write


def ids(rows):
    return [row[0] for row in rows]


def test_a_hive_day_whose_files_have_no_suffix(read, put, tmp_path):
    put("dt=2027-01-01/part-0.parquet", ROWS[:60])
    put("dt=2027-01-02/000000_0", ROWS[60:])
    assert ids(read(tmp_path, where="dt = '2027-01-02'")) == IDS[60:]


def test_parquet_under_every_writers_names(read, put, mount, tmp_path):
    names = ["a.parquet", "part-0-ab.c000", "20270102_ab", "b.0.parq", "c.parquet.gzip", "data"]
    for index, name in enumerate(names):
        put(f"dt={index}/{name}", ROWS[index : index + 1])
    put("dt=0/a.parquet.tmp")
    put("dt=1/LICENSE", "Free.")
    put("dt=-1/000000_0", "")
    for lake in (tmp_path, mount):
        assert ids(read(lake)) == IDS[:6]
        assert read.input.skipped == ["dt=0/a.parquet.tmp", "dt=1/LICENSE"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("000000_0", "a\x01text", "Cannot read .*000000_0 as Parquet"),
        ("a.parquet", "", r"Cannot read .*a\.parquet as Parquet"),
        ("a.orc", "ORC", r"holds no Parquet, but it holds dt=2/a\.orc"),
        ("_a.parquet", ROWS, "Spark ignores dt=2/_a"),
    ],
    ids=lambda value: value if isinstance(value, str) else "rows",
)
def test_a_day_that_cannot_be_read_is_not_an_empty_day(read, put, tmp_path, name, content, message):
    put("dt=1/a.parquet")
    put(f"dt=2/{name}", content)
    with pytest.raises(InputError, match=message):
        read(tmp_path, where="dt = '2'")
    assert ids(read(tmp_path, where="dt = '1'")) == IDS[:2]


@pytest.mark.parametrize("path", ["", "dt=2", "*/*.parquet", "**/*.parquet"])
def test_a_folder_that_cannot_be_listed_is_a_failure(read, put, tmp_path, monkeypatch, path):
    def scandir(folder, usual=os.scandir):
        if str(folder).endswith("dt=2"):
            raise PermissionError(13, "Permission denied", str(folder))
        return usual(folder)

    put("dt=1/a.parquet")
    put("dt=2/a.parquet")
    monkeypatch.setattr(os, "scandir", scandir)
    with pytest.raises(PulibError, match=r"Permission denied.*dt=2"):
        read(tmp_path / path)


def test_a_link_to_a_disk_that_is_gone_is_not_an_empty_day(read, put, tmp_path):
    put("dt=1/a.parquet")
    (tmp_path / "dt=2").mkdir()
    (tmp_path / "dt=2/a.parquet").symlink_to("/gone/a.parquet")
    for path, where in [("", "dt = '2'"), ("dt=2", None), ("*/*.parquet", None)]:
        with pytest.raises(InputError, match=r"dt=2/a\.parquet"):
            read(tmp_path / path, where=where)


def test_where_on_a_column_that_later_files_added(read, put, tmp_path):
    put("dt=2027-01-01/a.parquet", ROWS[:60])
    put("dt=2027-01-02/a.parquet", ROWS[60:].append_column("lang", pa.array(["en"] * 60)))
    assert ids(read(tmp_path, where="lang = 'en'")) == IDS[60:]
    assert ids(read(tmp_path, where="dt = '2027-01-01' and lang is null")) == IDS[:60]
    with pytest.raises(InputError, match="--where does not fit"):
        read(tmp_path, where="dt = '2027-01-01' and langue is null")


def test_every_files_columns_are_checked(read, put, tmp_path):
    for day in range(60):
        rows = ROWS[2 * day : 2 * day + 2].rename_columns(["id", "body" if day == 59 else "text"])
        put(f"day={day:02}/a.parquet", rows)
    for where in (None, "day = '59'"):
        with pytest.raises(InputError, match="has no column 'text'") as refusal:
            read(tmp_path, where=where)
        assert where or "day=59/a.parquet" in str(refusal.value)


def test_partition_values_are_decoded(read, tmp_path):
    sports = duckdb.from_arrow(ROWS.append_column("cat", pa.array(["スポーツ"] * len(ROWS))))
    sports.write_parquet(str(tmp_path / "lake"), partition_by=["cat"])
    assert ids(read(tmp_path / "lake", where="cat = 'スポーツ'")) == IDS


@pytest.mark.parametrize("writer", ["duckdb", "arrow", "spark"])
def test_any_partition_value_comes_back(read, spark, tmp_path, writer):
    values = ["スポーツ", "é", "a b+c", "100%", "%41", "a/b=c", "09:30", "007", "7", "[x]", None]
    table = ROWS[: len(values)].append_column("cat", pa.array(values))
    lake = str(tmp_path / "lake")
    if writer == "duckdb":
        duckdb.from_arrow(table).write_parquet(lake, partition_by=["cat"])
    elif writer == "arrow":
        pq.write_to_dataset(table, lake, ["cat"])
    else:
        pq.write_table(table, tmp_path / "flat")
        spark.read.parquet(str(tmp_path / "flat")).write.partitionBy("cat").parquet(lake)
    assert [row[2] for row in read(lake, kept=["cat"])] == values


def test_two_stars_match_at_any_depth(read, put, tmp_path):
    names = ["2026/12/c.jsonl", "2026/b.jsonl", "a.jsonl"]
    for name in names:
        put(name, json.dumps({"id": name, "text": "A storm."}))
    assert ids(read(tmp_path / "**/*.jsonl")) == names


def test_a_pattern_that_matches_one_day_has_its_column(read, put, tmp_path):
    put("dt=1/a.parquet")
    put("dt=1/_SUCCESS", "{}")
    assert ids(read(tmp_path / "*/*", where="dt = '1'")) == IDS[:2]
    assert read.input.skipped == []


@pytest.mark.parametrize(
    ("path", "where"),
    [("lake", "dt = '2'"), ("lake", "id = 'b'"), ("lake", "dt = '0'"), ("a.csv", "id = 'b'")],
)
def test_a_condition_that_selects_nothing(read, put, tmp_path, path, where):
    put("lake/README.md", "The news.")
    put("lake/dt=0/a.parquet", ROWS[:0])
    put("lake/dt=1/a.parquet")
    put("a.csv", "id,text\na,b\n")
    with pytest.raises(QualityGateError, match="--allow-empty"):
        read(tmp_path / path, where=where, allow_empty=False)


def test_an_input_with_no_rows_is_an_empty_day_under_any_condition(read, put, tmp_path):
    put("a.parquet", ROWS[:0])
    assert read(tmp_path, where="id = 'b'", allow_empty=False) == []


@pytest.mark.parametrize("path", ["", "news", "news/data", "news/data/a.parquet", "**/*.parquet"])
@pytest.mark.parametrize(
    ("kind", "sign"),
    [("Iceberg", "metadata/v2.metadata.json"), ("Hudi", ".hoodie/hoodie.properties")],
)
def test_other_table_formats_point_to_the_catalog(read, put, tmp_path, kind, sign, path):
    put("news/data/a.parquet")
    put(f"news/{sign}", "{}")
    with pytest.raises(InputError, match=rf"news is a table in {kind}.* table:NAME"):
        read(tmp_path / path)


def test_a_transactional_hive_table_is_refused(read, put, tmp_path):
    put("dt=1/base_0000002/000000_0")
    put("dt=1/delta_0000001_0000001_0000/000000_0")
    with pytest.raises(InputError, match="Hive ACID"):
        read(tmp_path)


def test_only_the_committed_files_of_a_stream_are_read(read, put, tmp_path):
    put("part-0.parquet")
    put("part-1.parquet")
    file = {"path": (tmp_path / "part-0.parquet").as_uri(), "size": 1, "action": "add"}
    file |= {"isDir": False, "modificationTime": 1, "blockReplication": 1, "blockSize": 1}
    put("_spark_metadata/0", f"v1\n{json.dumps(file)}")
    assert ids(read(tmp_path)) == ids(read(tmp_path / "*.parquet")) == IDS[:2]


def test_a_view_is_unchanged_until_it_is_redefined(session, put, tmp_path):
    def fingerprint(query):
        session.spark.sql(f"CREATE OR REPLACE TEMP VIEW recent AS {query}")
        return Input(session, ["table:recent"]).describe().fingerprint

    put("a.parquet", ROWS.append_column("title", ROWS["text"]))
    session.spark.read.parquet(str(tmp_path)).createOrReplaceTempView("stored")
    queries = [
        "SELECT id, text FROM stored",
        "SELECT id, title AS text FROM stored",
        "SELECT id, text FROM stored WHERE id > '#1'",
        "SELECT id, text FROM stored WHERE id > '#2'",
        "SELECT id AS text, text AS id FROM stored",
    ]
    prints = list(map(fingerprint, queries))
    assert len(set(prints) - {None}) == len(queries)
    assert list(map(fingerprint, queries)) == prints

    session.spark.udf.register("cleaned", str.strip)
    for unsteady in ("rand() < 0.5", "cleaned(id) > ''", "id = (SELECT max(id) FROM stored)"):
        assert fingerprint(f"SELECT * FROM stored WHERE {unsteady}") is None
