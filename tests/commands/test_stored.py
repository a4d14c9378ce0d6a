"""What earlier versions stored still opens, and still means the same. Never remake these files."""

import shutil
from importlib.resources import files
from pathlib import Path

import pandas as pd
import pytest

from tests.outputs import record_in, scores_in
from tests.report.records import page_of

FORMATS = sorted((Path(__file__).parents[1] / "stored").glob("format-*"))
ARTICLES = files("pulib") / "sample" / "articles.jsonl"

pytestmark = pytest.mark.parametrize("stored", FORMATS, ids=lambda path: path.name)


@pytest.mark.parametrize("method", ["auto", "hard-soft"])
def test_a_stored_model_scores_stored_tokens_and_text_as_it_did(pulib, stored, method, tmp_path):
    score = ["score", "--model", stored / method / "model", "--keep", "month"]
    for name, source in (("tokens", stored / "tokens"), ("text", ARTICLES)):
        pulib(*score, "--input", source, "--output", tmp_path / name)
    expected = scores_in(stored / method)
    pd.testing.assert_frame_equal(scores_in(tmp_path / "tokens"), scores_in(tmp_path / "text"))
    found = scores_in(tmp_path / "tokens").merge(expected[["id", "topic"]])
    assert found.answer.isna().all()
    for then, now in zip(expected.pop("terms"), found.terms, strict=True):
        shown = [term for term in then if term != "been"]  # It has become a stop word.
        assert list(now)[: len(shown)] == shown
        assert len(now) <= len(then)
    pd.testing.assert_frame_equal(found[expected.columns], expected, atol=1e-4)


def test_a_stored_run_is_reported_reviewed_and_replaced(pulib, stored, tmp_path):
    run = shutil.copytree(stored / "auto", tmp_path / "run")
    assert "天気" in page_of(record_in(run))
    pulib("review", "--run", run, "--input", ARTICLES, "--output", tmp_path / "sheet.csv")
    pulib("tokenize", "--input", ARTICLES, "--output", run, "--overwrite")
    assert record_in(run)["command"] == "tokenize"
