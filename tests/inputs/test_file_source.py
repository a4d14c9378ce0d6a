"""Partitioned folders of CSV and JSON Lines."""

import pandas as pd
import pytest

from pulib.errors import InputError
from pulib.formats import FileOptions
from pulib.inputs.input import Input
from pulib.inputs.layout import Layout
from pulib.storage.paths import locate


@pytest.fixture(params=["csv", "jsonl"])
def write(request, tmp_path):
    def write(folder, **row):
        path = tmp_path / "in" / folder / f"a.{request.param}"
        path.parent.mkdir(parents=True)
        table = pd.DataFrame([{"text": "Rain.", **row}])
        if request.param == "csv":
            table.to_csv(path, index=False)
        else:
            table.to_json(path, orient="records", lines=True)
        return path

    return write


@pytest.fixture
def given(session, tmp_path):
    return lambda where, path="in": Input(session, [str(tmp_path / path)], where)


@pytest.fixture
def read(session, tmp_path):
    def read(source, kept=()):
        scratch = locate(session, str(tmp_path / "scratch"))
        rows = source.read(Layout(["text"], None, FileOptions(), kept), scratch)
        return sorted(map(tuple, rows.frame.drop("text").collect()))

    return read


def test_partition_values_are_decoded(write, given, read):
    write("cat=%E3%82%B9%E3%83%9D%E3%83%BC%E3%83%84/at=9%3A30+1", id="a")
    write("cat=__HIVE_DEFAULT_PARTITION__/at=1", id="b")
    assert read(given("cat = 'スポーツ'"), ["at"]) == [("a", "9:30+1")]
    assert read(given("cat IS NULL"), ["cat"]) == [("b", None)]


def test_other_days_are_neither_read_nor_fingerprinted(write, given, read):
    where = "dt = '1' AND length(text) > 2"
    write("dt=1", id="a")
    before = given(where).describe()
    write("dt=2", id="b").write_bytes(b"\xff")
    assert given(where).describe() == before
    assert read(given(where)) == read(given(where, "in/*/a.*")) == [("a",)]
    write("dt=1/late", id="c")
    assert given(where).describe().fingerprint != before.fingerprint


def test_where_on_a_column_that_later_files_added(write, given, read):
    write("dt=1", id="a")
    write("dt=2", id="b", lang="en")
    assert read(given("lang = 'en'")) == [("b",)]
    assert read(given("dt = '1' AND lang IS NULL")) == [("a",)]
    with pytest.raises(InputError, match="--where does not fit"):
        read(given("dt = '1' AND tongue IS NULL"))


def test_what_spark_writes_as_csv_comes_back(spark, given, read, tmp_path):
    notes = ['He said "stop", twice', 'C:\\data, "x"\nand 5"', "\\\\host\\a", "a,\\"]
    rows = [(str(number), "Rain.", note) for number, note in enumerate(notes)]
    table = spark.createDataFrame(pd.DataFrame(rows, columns=["id", "text", "note"]))
    table.coalesce(1).write.csv(str(tmp_path / "in"), header=True)
    assert [note for _, note in read(given(None), ["note"])] == notes


def test_a_text_that_is_a_list_in_parquet_is_joined(session, given, tmp_path):
    pd.DataFrame({"text": [["Rain.", "Wind."]]}).to_parquet(tmp_path / "a.parquet")
    scratch = locate(session, str(tmp_path / "scratch"))
    rows = given(None, "a.parquet").read(Layout(["text"], None, FileOptions()), scratch)
    assert [row.text for row in rows.frame.collect()] == ["Rain. Wind."]
