"""Each way of giving a table yields the same rows, or a message that names the cause."""

import datetime as dt
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pulib.errors import InputError
from pulib.storage.output import write_parquet
from pulib.storage.paths import locate

TABLE = pd.DataFrame({"id": ["007", "7"], "text": ['髙橋①\n"a, b"', "東京"]})
ROWS = sorted(TABLE.itertuples(index=False, name=None))


def write(table, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    getattr(table, f"to_{path.suffix[1:].lower()}")(path, index=False)
    return path


def test_formats_agree(read, tmp_path):
    TABLE.to_csv(tmp_path / "a.csv", index=False, encoding="cp932", lineterminator="\r\n")
    TABLE.to_json(tmp_path / "a.jsonl.gz", orient="records", lines=True)
    TABLE.to_excel(tmp_path / "a.xlsx", index=False)
    assert read(
        tmp_path / "a.csv", write(TABLE, tmp_path / "a.parquet"), encoding="cp932"
    ) == sorted(ROWS * 2)
    assert read(tmp_path / "a.jsonl.gz") == read(tmp_path / "a.xlsx") == ROWS


def test_links_that_lead_back_and_a_notebooks_copies_are_passed_over(read, tmp_path):
    folder = write(TABLE, tmp_path / "in/a.csv").parent
    write(TABLE, tmp_path / "beside.csv")
    write(TABLE, folder / ".ipynb_checkpoints/a.parquet")
    (folder / "circle").symlink_to(folder)
    (folder / "up").symlink_to(tmp_path)
    assert read(folder) == ROWS


def test_brackets_are_no_pattern_but_a_star_is(read, tmp_path):
    write(TABLE[:1], tmp_path / "my news[2026].parquet")
    write(TABLE[1:], tmp_path / "my news2.parquet")
    assert read(tmp_path / "my news[2026].parquet") == ROWS[:1]
    assert read(tmp_path / "my*.parquet") == ROWS


def test_a_pattern_of_partitions_keeps_their_column(read, tmp_path):
    for day, rows in (("1", TABLE[:1]), ("12", TABLE[1:]), ("2", TABLE)):
        write(rows, tmp_path / f"dt={day}" / "a.parquet")
    assert read(tmp_path / "dt=1*", kept=["dt"]) == [(*ROWS[0], "1"), (*ROWS[1], "12")]


def test_subfolders_are_read_and_what_spark_skips_is_reported(read, tmp_path):
    write(TABLE[:1], tmp_path / "a.parquet")
    write(TABLE[1:], tmp_path / "2026" / "b.PARQUET")
    write(TABLE, tmp_path / "_draft.parquet")
    (tmp_path / "notes.md").write_text("notes")
    (tmp_path / "_SUCCESS").touch()
    assert read(tmp_path) == ROWS
    assert read.input.skipped == ["_draft.parquet", "notes.md"]


@pytest.mark.parametrize("suffix", ["parquet", "csv"])
def test_partition_values_stay_as_written(read, tmp_path, suffix):
    for shop, rows in (("007", TABLE[:1]), ("7", TABLE[1:])):
        write(rows, tmp_path / f"shop={shop}" / f"a.{suffix}")
    assert read(tmp_path, kept=["shop"], where="shop = '007'") == [(*ROWS[0], "007")]


@pytest.mark.parametrize("suffix", ["parquet", "csv"])
@pytest.mark.parametrize("column", ["id", "text"])
@pytest.mark.parametrize("odd", ["a", "c"])
def test_a_file_that_lacks_a_column_of_the_others_is_named(read, tmp_path, suffix, column, odd):
    write(TABLE, tmp_path / f"b.{suffix}")
    write(TABLE.rename(columns={column: "other"}), tmp_path / f"{odd}.{suffix}")
    with pytest.raises(InputError, match=rf"{odd}\.{suffix} has no column '{column}'"):
        read(tmp_path)


def test_a_later_day_may_add_a_column_but_not_change_its_format(read, tmp_path):
    write(TABLE, tmp_path / "dt=1" / "a.parquet")
    write(TABLE.assign(source="wire", note=None), tmp_path / "dt=2" / "a.parquet")
    write(TABLE, tmp_path / "dt=3" / "a.csv")
    assert read(tmp_path, kept=["source", "note"], where="dt = '2'") == [
        (*row, "wire", None) for row in ROWS
    ]
    with pytest.raises(InputError, match=r"another kind of table \(dt=3/a\.csv\)"):
        read(tmp_path, where="dt = '3'")


def test_an_empty_table_from_pandas(read, tmp_path):
    assert read(write(pd.DataFrame({"id": [], "text": []}), tmp_path / "a.parquet")) == []
    write(TABLE, tmp_path / "b.parquet")
    assert read(tmp_path) == ROWS


def test_a_pattern_of_text_files_keeps_their_folders(read, tmp_path):
    for name in ("x/a.txt", "y/a.txt", "y/b.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("t")
    assert read(tmp_path / "*/a.txt", kept=["folder"]) == [
        ("x/a.txt", "t", "x"),
        ("y/a.txt", "t", "y"),
    ]


def test_odd_column_names(read, tmp_path):
    table = pd.DataFrame({" ID": [1], "題.名": ["a"], "本文 (全)": ["b"], "x`y": [2.5]})
    rows = read(write(table, tmp_path / "a.parquet"), text=("題.名", "本文(全)"), kept=["x`y"])
    assert rows == [(1, "a\n\nb", 2.5)]


@pytest.mark.parametrize("suffix", ["parquet", "csv"])
def test_generated_ids_name_the_file_and_the_row(read, tmp_path, suffix):
    names = [f"x/記事 100%+.{suffix}", f"y/a.{suffix}"]
    for name in names:
        write(TABLE[["text"]], tmp_path / name)
    expected = [f"{name}:{row}" for name in names for row in (1, 2)]
    assert (
        [row[0] for row in read(tmp_path)] == [row[0] for row in read(tmp_path / "*/*")] == expected
    )


def test_ids_keep_their_type_unless_the_inputs_disagree(read, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": 8, "text": "a"}')
    assert read(tmp_path / "a.jsonl") == [(8, "a")]
    assert read(tmp_path / "a.jsonl", write(TABLE, tmp_path / "b.parquet")) == [*ROWS, ("8", "a")]


def test_where_sees_the_other_columns_of_a_csv(read, tmp_path):
    TABLE.assign(lang=["ja", "en"]).to_csv(tmp_path / "a.csv", index=False)
    assert read(tmp_path / "a.csv", where="LANG = 'ja' AND text IS NOT NULL") == ROWS[:1]


@pytest.mark.parametrize("unit", ["ns", "us"])  # As pandas 2 and pandas 3 write times.
def test_kept_columns_keep_their_values(read, tmp_path, unit):
    moment = dt.datetime(2027, 1, 2, 3, 4, 5, 678901)
    kept = {
        "naive": [moment],
        "utc": [moment.replace(tzinfo=dt.UTC)],
        "price": [Decimal("1.50")],
        "tags": [["a"]],
    }
    table = pd.DataFrame({"id": [1], "text": ["a"], **kept})
    times = {name: table[name].dt.as_unit(unit) for name in ("naive", "utc")}
    path = write(table.assign(**times), tmp_path / "a.parquet")
    assert pq.read_schema(path).field("naive").type == pa.timestamp(unit)
    assert read(path, kept=list(kept), where="naive > '2027-01-01'") == [
        (1, "a", *(v[0] for v in kept.values()))
    ]


@pytest.mark.parametrize(
    ("name", "message"), [("a 12:00.parquet", "for its colon"), ("_a.parquet", "Spark ignores _a")]
)
def test_a_name_that_spark_cannot_read(read, tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        read(write(TABLE, tmp_path / name))


@pytest.mark.parametrize("name", ["a.parquet", "c.parquet"])
@pytest.mark.parametrize("fault", ["cut short", "another type"])
def test_a_bad_file_among_good_ones_is_named(read, tmp_path, name, fault):
    good = write(TABLE, tmp_path / "b.parquet")
    if fault == "cut short":
        (tmp_path / name).write_bytes(good.read_bytes()[:-20])
    else:
        write(TABLE.assign(id=[1, 2]), tmp_path / name)
    with pytest.raises(InputError, match=rf"Cannot read .*[{name[0]}b]\.parquet"):
        read(tmp_path)


def test_a_file_of_an_unknown_format_is_named(read, tmp_path):
    (tmp_path / "a.xls").write_bytes(b"not a table of ours")
    with pytest.raises(InputError, match=r"a\.xls has nothing in a format that pulib reads"):
        read(tmp_path / "a.xls")


def test_bytes_that_are_not_utf8_are_refused(read, tmp_path):
    table = pd.DataFrame({"id": ["fine", "bad"], "text": ["東京".encode(), "東京".encode("cp932")]})
    with pytest.raises(InputError, match="the document bad is not valid UTF-8"):
        read(write(table, tmp_path / "a.parquet"))


def test_a_file_is_never_read_twice(read, tmp_path):
    with pytest.raises(InputError, match="would be read twice"):
        read(tmp_path, write(TABLE, tmp_path / "a.parquet"))


@settings(
    derandomize=True,
    deadline=None,
    max_examples=3,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.text(min_size=1), min_size=30, max_size=60))
def test_any_text_survives_parquet(read, tmp_path, texts):
    path = write(pd.DataFrame({"id": range(len(texts)), "text": texts}), tmp_path / "a.parquet")
    assert read(path) == list(enumerate(texts))


def test_tiny_output_files_are_joined(session, tmp_path):
    write_parquet(
        session.spark.range(0, 100, numPartitions=12), locate(session, str(tmp_path / "out"))
    )
    assert [len(pd.read_parquet(path)) for path in tmp_path.rglob("*.parquet")] == [100]
