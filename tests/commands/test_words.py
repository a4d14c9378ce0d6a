"""Runs that start from words, or from too few examples to count by."""

import pandas as pd
import pytest

from pulib import Collection
from tests.outputs import record_in, scores_in


@pytest.fixture
def weddings(articles, tmp_path):
    """A third of k0 holds a word that MeCab cuts in two."""
    has_word = (articles.kind == "k0") & (articles.id % 3 == 0)
    corpus = articles.assign(text=articles.text.mask(has_word, articles.text + " 婚活"))
    corpus.to_parquet(tmp_path / "corpus.parquet")
    return corpus


def test_from_a_word_to_a_count(pulib, weddings, tmp_path):
    corpus, first, sheet = (tmp_path / name for name in ("corpus.parquet", "first", "sheet.csv"))
    start = ["classify", "--word", "婚活", "--unlabeled", corpus]
    assert "The count is unknown" in pulib(*start, "--output", first).out
    scores, topic = scores_in(first), record_in(first)["topics"]["positive"]
    assert not scores.positive.any()
    assert scores.probability.isna().all()
    assert (topic["estimated_positives"], topic["estimated_positives_interval"]) == (None, [0, 900])
    assert next(iter(topic["top_terms"])) == "婚活"
    assert "unconfirmed" in (first / "report.html").read_text(encoding="utf-8")

    pulib("review", "--run", first, "--input", corpus, "--output", sheet)
    rows = pd.read_csv(sheet)
    rows["answer"] = (weddings.kind[rows.id] == "k0").to_numpy()
    rows.to_csv(sheet, index=False)
    pulib(*start, "--reviewed", sheet, "--output", tmp_path / "out")
    low, high = record_in(tmp_path / "out")["topics"]["positive"]["estimated_positives_interval"]
    assert low <= (weddings.kind == "k0").sum() <= high

    search = Collection(weddings).search(words=["婚活"])
    search.answer(rows.set_index("id").answer)
    assert search.count[1:] == pytest.approx((low, high), abs=0.1)


def test_one_example_ranks_the_corpus(pulib, data, articles, tmp_path):
    (tmp_path / "ids.txt").write_text(str(articles.query("kind == 'k0'").id.iloc[0]))
    given = ["--positive-ids", tmp_path / "ids.txt", "--unlabeled", data / "corpus.parquet"]
    pulib("classify", *given, "--output", tmp_path / "out")
    scores = scores_in(tmp_path / "out")
    assert scores.positive.sum() == scores.example.sum() == 1
    assert (articles.kind[scores.nlargest(20, "score").id] == "k0").mean() > 0.5  # Not 0.25.


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--word", "zebra"], "No document holds zebra"),
        (["--word", "w0001", "--method", "pebl"], "--word"),
    ],
)
def test_words_that_cannot_guide_are_refused(pulib, data, tmp_path, options, message):
    corpus = ["--unlabeled", data / "corpus.parquet", "--output", tmp_path / "out"]
    assert message in pulib("classify", *options, *corpus, status=2).err
