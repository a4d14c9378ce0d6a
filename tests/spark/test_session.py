"""Spark as it is found: a caller's session, a container, a scheduler with no locale."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest

from pulib.errors import InputError
from pulib.spark import charset
from pulib.spark.memory import heap_megabytes
from pulib.spark.session import open_session

GIGABYTE = 1 << 30


def test_a_callers_session_borrows_the_defaults_and_is_left_as_it_was(spark):
    silent, own = "spark.sql.legacy.parquet.nanosAsLong", "spark.sql.files.openCostInBytes"

    def values():
        return spark.conf.get(silent, None), spark.conf.get(own)

    def during_a_run():
        with open_session():
            return values()

    usual = values()
    spark.conf.unset(silent)
    spark.conf.set(own, "1m")
    try:
        with ThreadPoolExecutor(1) as another_thread:
            assert another_thread.submit(during_a_run).result() == ("true", "1m")
        assert values() == (None, "1m")
        assert spark.range(1).count() == 1
    finally:
        spark.conf.set(silent, usual[0])
        spark.conf.set(own, usual[1])


@pytest.mark.parametrize(
    ("groups", "limits", "megabytes"),
    [
        ("0::/", {"memory.max": "max"}, 30720),
        ("0::/", {"memory.max": 10 * GIGABYTE}, 3072),
        ("0::/pod/job", {"pod/memory.max": 2 * GIGABYTE, "pod/job/memory.max": "max"}, 1024),
        ("4:memory:/docker/ab\n3:cpu:/", {"memory/memory.limit_in_bytes": GIGABYTE}, 512),
        ("4:memory:/", {"memory/memory.limit_in_bytes": 2**63 - 4096}, 30720),
    ],
)
def test_the_heap_fits_the_container(tmp_path, monkeypatch, groups, limits, megabytes):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=100 * GIGABYTE))
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
    for name, text in (files | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert heap_megabytes(tmp_path) == megabytes


def test_question_marks_are_lost_characters_only_with_no_locale(monkeypatch):
    monkeypatch.setattr(charset, "_knows_only_ascii", lambda: False)
    charset.refuse_lost_characters(["cat = '???'"])
    monkeypatch.setattr(charset, "_knows_only_ascii", lambda: True)
    charset.refuse_lost_characters(["news/dt=2027-01-??", "title rlike 'colou?r'"])
    for argument in ("cat = '???'", "caf??", "2027???"):
        with pytest.raises(InputError, match=r"LC_ALL=C\.UTF-8"):
            charset.refuse_lost_characters([argument])
