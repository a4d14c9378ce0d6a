"""A round of review in two short commands: `review --run`, and `classify --from`."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from pulib.record.base import RunFacts
from pulib.review.earlier import given_settings, overruled
from pulib.settings.commands import ClassifySettings
from tests.commands.test_review import answered, table_in
from tests.outputs import record_in, scores_in

RELEASED = Path(__file__).parents[1] / "stored" / "format-1"


def test_a_format_1_run_gives_only_the_options_that_had_an_effect():
    record = json.loads((RELEASED / "auto" / "run.json").read_text("utf-8"))
    record["settings"] |= {"alpha": 0.5, "max_empty": 0.1, "overwrite": True}
    record["inputs"]["unlabeled"]["paths"] = ["file:/lake/articles.jsonl"]
    assert given_settings(RunFacts.model_validate(record)) == {
        "positives": ["examples.jsonl"],
        "unlabeled": ["file:/lake/articles.jsonl"],
        "where": "NOT endswith(id, '0')",
        "topic_column": "topic",
        "keep": ["month"],
    }


@pytest.mark.parametrize(
    ("earlier", "new", "kept"),
    [
        ({"method": "pebl", "strong_terms": 9, "cost": 2}, {"method": "hard"}, {"cost": 2}),
        ({"min_recall": 0.9, "word": ["a"], "seed": 3}, {"method": "hard"}, {"seed": 3}),
        ({"min_recall": 0.9}, {"top": 5}, {}),
        ({"top": 5}, {"min_precision": 0.9}, {}),
        ({"method": "hard", "alpha": 1}, {"top": 5}, {"method": "hard"}),
        ({"method": "hard", "top": 5}, {"alpha": 1}, {"method": "hard"}),
        ({"top": 5, "keep": ["a"]}, {"keep": ["b"]}, {"top": 5}),
    ],
)
def test_new_options_win_and_drop_what_clashes(earlier, new, kept):
    assert overruled(earlier, new) == kept | new
    ClassifySettings.parse({"positives": "p", "unlabeled": "u", "output": "o"} | kept | new)


def test_two_rounds_from_another_folder(pulib, data, few, articles, tmp_path, monkeypatch):
    k0, first, second = articles.query("kind == 'k0'").id, tmp_path / "first", tmp_path / "second"
    options = ["--keep", "kind", "--where", "id < 800"]
    monkeypatch.chdir(data)
    own = ["--positives", "few.parquet", "--unlabeled", "corpus.parquet", *options]
    pulib("classify", *own, "--output", first, "--overwrite")
    monkeypatch.chdir(tmp_path)
    said = pulib("review", "--run", "first", "--teach", 20, "--output", "a.xlsx").out
    assert "pulib classify --from first --reviewed a.xlsx" in said
    table = table_in(Path("a.xlsx"))
    assert list(table)[5:] == ["pulib_key", "kind"]
    assert table.kind.tolist() == articles.kind[table.id.astype(int)].tolist()
    assert table.id.astype(int).max() < 800
    answered(Path("a.xlsx"), Path("a.xlsx"), k0)
    again = ["classify", "--from", "first", "--reviewed", "a.xlsx"]
    assert "--overwrite" in pulib(*again, "--output", "first", status=2).err
    pulib(*again, "--output", "second")

    pulib("review", "--run", "second", "--teach", 10, "--output", "b.csv")
    answered(Path("b.csv"), Path("b.csv"), k0)
    Path("round.toml").write_text('from = "second"\nreviewed = ["b.csv", "./a.xlsx"]')
    pulib("classify", "--config", "round.toml", "--output", "second", "--overwrite")
    assert sum(record_in(second)["topics"]["positive"]["reviewed"].values()) == 30
    sheets = ["--reviewed", "a.xlsx", "--reviewed", "b.csv"]
    pulib("classify", *few, *options, *sheets, "--output", "long")
    pd.testing.assert_frame_equal(scores_in(second), scores_in(tmp_path / "long"))


def test_from_needs_a_run_of_classify(pulib, tmp_path):
    for run in (RELEASED / "tokens", tmp_path / "absent"):
        said = pulib("classify", "--from", run, "--output", tmp_path / "out", status=2).err
        assert "is not the output of `classify`" in said


def test_review_follows_a_token_store_to_its_text(pulib, trained, data, articles, tmp_path):
    text = shutil.copy(data / "corpus.parquet", tmp_path)
    pulib("tokenize", "--input", text, "--where", "id < 300", "--output", tmp_path / "tokens")
    score = ["score", "--model", trained / "model", "--input", tmp_path / "tokens"]
    pulib(*score, "--output", tmp_path / "out")
    review = ["review", "--run", tmp_path / "out", "--output"]
    pulib(*review, tmp_path / "a.xlsx")
    table = table_in(tmp_path / "a.xlsx")
    assert table.text.tolist() == articles.text[:300][table.id.astype(int)].tolist()
    Path(text).unlink()
    assert "give them as --input" in pulib(*review, tmp_path / "b.xlsx", status=2).err
