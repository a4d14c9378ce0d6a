"""A partition is passed over only if no row of it can meet the condition."""

import itertools

import duckdb
import pytest

from pulib.inputs.conditions import loosened
from pulib.inputs.pruning import may_match, select_files
from pulib.storage.local import LocalLocation
from pulib.storage.paths import locate

ROWS = "(VALUES (1), (2), (3), (NULL)) a(dt), (VALUES (1), (2), (3), (NULL)) b(x)"
ATOMS = [
    "dt = 1",
    "NOT dt = 2",
    "x = 2",
    "x BETWEEN 1 AND dt",
    "dt BETWEEN 2 AND 3",
    "(dt = 3 OR x = 1)",
    "NOT (dt = 1 AND x = 1)",
    "CASE WHEN x = 1 OR dt = 1 AND dt < 3 AND x > 0 THEN false ELSE true END",
    "concat(x, ' and dt = 9 and ') != ''",
]


def days_where(condition):
    return set(duckdb.sql(f"SELECT dt FROM {ROWS} WHERE {condition or 'true'}").fetchall())


def test_a_loosened_condition_loses_no_row():
    for first, second, word in itertools.product(ATOMS, ATOMS, ["and", "OR"]):
        condition = f"{first} {word} {second}"
        assert days_where(condition) <= days_where(loosened(condition, lambda p: "x" not in p))


@pytest.mark.parametrize(
    ("where", "days"),
    [
        ("DT = '1'", "1"),
        ("(lang = 'en' and dt between '2' and '3')", "23"),
        ("dt = '1' AND lang = 'en' OR dt = '3' AND size(tags) > 0", "13"),
        ("dt = '1' OR lang = 'en'", "123"),
        ("dt < '3' and user = 'ann' and rand() < int(dt) / 1e9", "12"),
        ("dt = ", "123"),
    ],
)
def test_partitions_that_may_match(session, where, days):
    matches = may_match(session, [{"dt": day} for day in "123"], where)
    assert "".join(itertools.compress("123", matches)) == days


def test_a_partition_that_is_ruled_out_is_not_listed(session, tmp_path, monkeypatch):
    for year, day in itertools.product("12", "12"):
        (tmp_path / f"y={year}/d={day}").mkdir(parents=True)
        (tmp_path / f"y={year}/d={day}/a").touch()
    listed, children = [], LocalLocation.children
    monkeypatch.setattr(LocalLocation, "children", lambda f: listed.append(f.name) or children(f))
    top = locate(session, str(tmp_path))
    found = select_files(top, [top.entry()], "y = '2' and d = '1'")
    assert [top.relative(file.uri) for file in found.files] == ["y=2/d=1/a"]
    assert [top.relative(each.uri) for each in found.passed_over] == ["y=1", "y=2/d=2"]
    assert listed == [tmp_path.name, "y=2", "d=1"]
