"""Paths on the local disk, and on viewfs://, which only Hadoop can open."""

import json
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from pulib import sample
from pulib.errors import InputError
from pulib.storage.paths import locate
from pulib.storage.patterns import matches
from pulib.storage.publishing import refuse_overlap
from tests.abstracts import abstracts

NO_JVM = SimpleNamespace(default_file_system="file:///")
SAMPLE = Path(sample.__file__).parent


def local(path):
    return locate(NO_JVM, str(path))


@pytest.fixture(params=["file", pytest.param("viewfs", marks=pytest.mark.spark)])
def root(request, tmp_path):
    """`tmp_path`, by either way."""
    if request.param == "file":
        return local(tmp_path)
    return locate(request.getfixturevalue("session"), request.getfixturevalue("mount"))


def write(path, text="text"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_every_spelling_of_a_local_path_is_one_location(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "link").symlink_to(tmp_path / "a")
    spellings = ["a", "./b/../a/", "~/a", "link", f"file:{tmp_path}/a", f"file://{tmp_path}/a"]
    assert {local(each).uri for each in spellings} == {f"file:{tmp_path}/a"}


def test_an_empty_path_is_not_the_current_folder():
    with pytest.raises(InputError, match="empty"):
        local("")


def test_an_unknown_scheme_is_refused(session):
    with pytest.raises(InputError, match="Cannot reach nosuch:/news"):
        locate(session, "nosuch:/news")


@pytest.mark.parametrize("name", ["plain", "記事 100%25 [1]", "a; b=c"])
def test_files_are_written_listed_read_and_deleted(root, tmp_path, name):
    (root / name).make_folder()
    (root / name / name).write_bytes(b"12345")
    assert (tmp_path / name / name).read_bytes() == (root / name / name).read_bytes() == b"12345"
    (entry,) = (root / name).children()
    assert (entry.uri, entry.is_folder, entry.size) == (f"{root.uri}/{name}/{name}", False, 5)
    assert entry.modified_ms == (tmp_path / name / name).stat().st_mtime_ns // 10**6
    (root / name / name).delete()
    assert (root / name).children() == []
    (root / name).delete()
    assert not (root / name).exists()


def test_reading_some_files_of_a_remote_folder_copies_no_others(session, mount, tmp_path):
    for name in ("day=1/a.csv", "day=1/other.csv", "day=2/a.csv"):
        write(tmp_path / name, name)
    with locate(session, mount).reading(["day=1/a.csv", "day=2/a.csv"]) as path:
        assert sorted(file.read_text() for file in path.glob("*/*")) == [
            "day=1/a.csv",
            "day=2/a.csv",
        ]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*.csv", "a.csv b.csv"),
        ("*.json", ""),
        ("{a,x/c}.csv", "a.csv x/c.csv"),
        ("[^a].csv", "b.csv"),
        ("**/*.csv", "a.csv b.csv x/c.csv x/y[1]/d.csv"),
        ("**.csv", "a.csv b.csv x/c.csv x/y[1]/d.csv"),
        ("x/**", "x"),
        ("x/**/*", "x/_temporary x/c.csv x/y[1]"),
        ("**/y[1]/*", "x/y[1]/d.csv x/y[1]/e.txt"),
        ("*/**/**/d.csv", "x/y[1]/d.csv"),
    ],
)
def test_what_a_pattern_matches(root, tmp_path, pattern, expected):
    names = "a.csv b.csv .h.csv x/c.csv x/y[1]/d.csv x/y[1]/e.txt x/_temporary/f.csv x/.git/g.csv"
    for name in names.split():
        write(tmp_path / name)
    assert [root.relative(entry.uri) for entry in matches(root / pattern)] == expected.split()


def test_a_file_system_with_no_rename_is_refused_before_the_work(pulib, session, mount, tmp_path):
    binding = "fs.AbstractFileSystem.viewfs.impl"
    usual = session.hadoop_configuration.get(binding)
    session.hadoop_configuration.unset(binding)
    try:
        source = SAMPLE / "articles.jsonl"
        ran = pulib("tokenize", "--input", source, "--output", f"{mount}/out", status=2)
    finally:
        session.hadoop_configuration.set(binding, usual)
    assert f"spark.hadoop.{binding}" in ran.err
    assert "read ..." not in ran.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("source", ["ours/part", "ours"])
@pytest.mark.parametrize("target", ["theirs/part", "theirs"])
def test_a_rename_never_replaces_nor_nests(root, tmp_path, source, target):
    write(tmp_path / "ours/part", "ours")
    write(tmp_path / "theirs/part", "theirs")
    assert not (root / source).move_to(root / target)
    assert [path.read_text() for path in sorted(tmp_path.rglob("part"))] == ["ours", "theirs"]


def test_a_rename_takes_an_empty_folder_and_happens_once(root, tmp_path):
    write(tmp_path / "ours/part")
    (tmp_path / "empty").mkdir()
    assert not (root / "ours").move_to(root / "no-folder" / "ours")
    assert (root / "ours").move_to(root / "empty")
    assert not (root / "ours").move_to(root / "elsewhere")
    assert list(tmp_path.rglob("part")) == [tmp_path / "empty/part"]


def test_an_overlap_is_seen_through_links_and_mounts(root, tmp_path):
    write(tmp_path / "news/part")
    (tmp_path / "link").symlink_to(tmp_path / "news")
    refuse_overlap(root / "news-scores", [local(tmp_path / "news")])
    for output in (root, root / "news", root / "link" / "not" / "yet"):
        with pytest.raises(InputError, match="overlaps"):
            refuse_overlap(output, [local(tmp_path / "news")])


def test_the_document_commands_on_viewfs(pulib, mount, tmp_path):
    def run(command, output, *options):
        pulib(command, *options, "--output", f"{mount}/{output}")

    def scores(output):
        return pd.read_parquet(tmp_path / output / "scores").set_index(["topic", "id"]).score

    news = pd.read_json(SAMPLE / "articles.jsonl", lines=True)
    news.to_parquet(tmp_path / "news", partition_cols=["month"])
    (tmp_path / "examples.jsonl").write_bytes((SAMPLE / "examples.jsonl").read_bytes())
    write(tmp_path / "words.txt", "線状降水帯")
    text = ["--input", f"{mount}/news"]
    training = ["--positives", f"{mount}/examples.jsonl", "--topic-column", "topic"]
    training += ["--unlabeled", f"{mount}/tokens"]
    scoring = ["--model", f"{mount}/trained/model", *text]

    run("tokenize", "tokens", *text, "--user-dictionary", f"{mount}/words.txt")
    run("terms", "terms", *training)
    run("classify", "trained", *training)
    run("score", "scored", *scoring, "--where", "month = '2026-02'")
    assert set(scores("scored").index.unique("id")) == set(news.query("month == '2026-02'").id)
    run("score", "scored", *scoring, "--overwrite")
    assert scores("scored").to_dict() == pytest.approx(scores("trained").to_dict())
    assert "already done" in pulib("score", *scoring, "--output", f"{mount}/scored").out
    run("review", "sheet.csv", "--run", f"{mount}/scored", *text, "--teach", 5, "--audit", 0)
    options = ["--label-column", "label", "--examples", 10, "--method", "hard"]
    run("evaluate", "evaluated", *text, *options)

    assert len(pd.read_csv(tmp_path / "sheet.csv")) == 2 * 5
    assert "気温" in set(pd.read_parquet(tmp_path / "terms/terms").term)
    assert len(json.loads((tmp_path / "evaluated/run.json").read_bytes())["topics"]) == 8
    assert not list(tmp_path.glob(".pulib-*"))


def test_the_sentence_commands_on_viewfs(pulib, mount, tmp_path):
    rows = pd.DataFrame(abstracts(20))
    rows.to_parquet(tmp_path / "labelled.parquet")
    text = ["--input", f"{mount}/labelled.parquet"]
    pulib("sentences", "train", *text, "--role", "problem", "--output", f"{mount}/trained")
    pulib("sentences", "evaluate", *text, "--draws", 2, "--output", f"{mount}/evaluated")
    model = ["--model", f"{mount}/trained/model"]
    pulib("sentences", "extract", *text, *model, "--output", f"{mount}/found")
    assert len(pd.read_parquet(tmp_path / "found/sentences")) == len(rows)
    assert (tmp_path / "evaluated/run.json").exists()
