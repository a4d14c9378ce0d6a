import json

import numpy as np
import pandas as pd
import pytest

from pulib import SentenceClassifier
from tests.abstracts import abstracts, columns

JAPANESE = "音声認識は広く使われる。しかし、雑音に弱いという問題がある。本稿では改良を提案する。"


def record(output):
    return json.loads((output / "run.json").read_text(encoding="utf-8"))


def report(output):
    return (output / "report.html").read_text(encoding="utf-8")


def write(path, rows):
    frame = pd.DataFrame(rows)
    frame.to_csv(path, index=False) if path.suffix == ".csv" else frame.to_parquet(path)
    return path


def test_train_then_extract_gives_the_estimators_scores(pulib, tmp_path):
    rows = abstracts(20)
    rare = [rows[0] | {"labels": [*rows[0]["labels"], "aside"]}, *rows[1:]]
    shuffled = write(
        tmp_path / "labelled.parquet", np.random.default_rng(0).permutation(rare).tolist()
    )
    said = pulib("sentences", "train", "--input", shuffled, "--output", tmp_path / "trained")
    trained = record(tmp_path / "trained")
    assert "Cannot learn aside" in said.err
    assert set(trained["roles"]) == {"background", "problem", "method", "result"}
    assert trained["roles"]["problem"]["cross_validated"]["f1"] == 1
    assert "<bdi>unfortunately</bdi>" in report(tmp_path / "trained")
    words = pd.read_parquet(tmp_path / "trained/clue_words.parquet")
    assert "however" in set(words.query("role == 'problem' and ranking == 'positive'").word[:6])
    assert (words.query("ranking == 'negative'").score < 0).all()

    new = pd.DataFrame(abstracts(6, seed=1))
    documents = new.groupby("doc_id").text.agg("  ".join).reset_index().assign(year=2027)
    options = ["--input", write(tmp_path / "new.parquet", documents), "--id-column", "doc_id"]
    options += ["--model", tmp_path / "trained/model", "--keep", "year"]
    pulib("sentences", "extract", *options, "--output", tmp_path / "out")
    found = pd.read_parquet(tmp_path / "out/sentences").sort_values(["id", "position"])
    assert list(found) == [
        "id",
        "position",
        "start",
        "end",
        "text",
        "role",
        "score",
        "positive",
        "clues",
        "year",
    ]
    assert len(found) == 4 * len(new)
    assert found[found.positive].role.tolist() == new.labels.str[0].tolist()
    assert all(
        documents.text[row.id][row.start : row.end] == row.text for row in found.itertuples()
    )
    problem = record(tmp_path / "out")["roles"]["problem"]
    assert (problem["flagged"], problem["documents"]) == (4, 4)
    assert "<mark>" in report(tmp_path / "out")
    margins = found[found.role == "problem"].score - problem["threshold"]
    expected = SentenceClassifier().fit(*columns(rows)).decision_function(new.text, new.doc_id)
    assert margins.tolist() == pytest.approx(expected, abs=0.02)


def test_votes_in_a_csv_train_the_papers_method(pulib, tmp_path):
    rows = [
        {"paper": row["doc_id"], "text": row["text"], "who": who, "labels": labels}
        for row in abstracts(12)
        for who, labels in zip(
            "xyz", (f"{row['labels'][0]}; whim", row["labels"][0], ""), strict=True
        )
    ]
    options = ["--input", write(tmp_path / "votes.csv", rows), "--document-column", "paper"]
    options += ["--voter-column", "who", "--method", "naive-bayes", "--clue-count", 4]
    pulib("sentences", "train", *options, "--output", tmp_path / "out")
    trained = record(tmp_path / "out")
    assert (trained["counts"]["documents"], trained["counts"]["sentences"]) == (12, len(rows) / 3)
    assert "whim" not in [*trained["roles"], *trained["left_out"]]
    problem = trained["roles"]["problem"]
    assert (problem["sentences"], problem["clue_count"]) == (9, 4)


def test_a_built_in_model_and_a_search_by_viewpoint(pulib, spark, tmp_path):
    rows = {
        "id": ["007", "other", "english", "blank"],
        "title": ["頑健な認識", "雑音の分類", "A title", None],
        "text": [JAPANESE, JAPANESE.replace("雑音", "方言"), "However, it fails.", None],
    }
    options = ["--input", write(tmp_path / "papers.csv", rows), "--model", "problem-ja"]
    options += ["--text-column", "title", "--text-column", "text", "--no-snippets"]
    said = pulib("sentences", "extract", *options, "--output", tmp_path / "out")
    query = f"SELECT id, position FROM parquet.`{tmp_path}/out/sentences` WHERE positive"
    assert [tuple(row) for row in spark.sql(f"{query} AND text LIKE '%雑音%'").collect()] == [
        ("007", 2)
    ]
    counts = record(tmp_path / "out")["counts"]
    assert (counts["documents"], counts["empty"], counts["other_language"]) == (4, 1, 1)
    assert "雑音に弱い" not in said.out + (tmp_path / "out/run.json").read_text(encoding="utf-8")


def test_papers_of_both_languages_get_a_row_each_and_are_exported(pulib, tmp_path):
    first, second = "However, existing systems suffer from noise.", "However, they are too slow."
    english = f"Speech recognition is widely used. {first} {second} We propose a new front end."
    texts = [english, JAPANESE, "We propose a parser.", None, JAPANESE.replace("雑音", "方言")]
    rows = {"id": ["en", "ja", "none", "blank", "ja"], "sentences": list("abcde"), "text": texts}
    options = ["--input", write(tmp_path / "papers.csv", rows), "--keep", "sentences"]
    pulib("sentences", "extract", *options, "--output", tmp_path / "out")
    sentences = pd.read_parquet(tmp_path / "out/sentences")
    (problem,) = sentences.query("positive and sentences == 'b'").text
    expected = [[first, second], [problem], [], [], [problem.replace("雑音", "方言")]]
    papers = pd.read_parquet(tmp_path / "out/papers").sort_values("kept_sentences")
    assert papers.id.tolist() == rows["id"]
    assert papers.sentences.map(list).tolist() == expected
    assert papers.positive.tolist() == [True, True, False, False, True]
    assert papers.score.dropna().tolist() == sentences.groupby("sentences").score.max().tolist()

    pulib("export", "--run", tmp_path / "out", "--output", tmp_path / "found.xlsx")
    table = pd.read_excel(tmp_path / "found.xlsx").fillna("")
    assert list(table) == ["id", "role", "sentences", "kept_sentences"]
    assert table.id.tolist() == papers.sort_values("score", ascending=False).id.tolist()
    assert table.sort_values("kept_sentences").sentences.tolist() == list(map("\n".join, expected))


def test_a_run_with_no_table_of_papers_exports_the_same(pulib, tmp_path):
    """As format 1 wrote it."""
    rows = {
        "id": ["a", "b", "c"],
        "year": [1, 2, 3],
        "text": [JAPANESE * 2, "実験した。", JAPANESE],
    }
    options, out = ["--input", write(tmp_path / "a.csv", rows), "--keep", "year"], tmp_path / "out"
    pulib("sentences", "extract", *options, "--model", "problem-ja", "--output", out)
    pulib("export", "--run", out, "--output", tmp_path / "new.csv")
    facts = record(out)
    facts["files"] = [name for name in facts["files"] if not name.startswith("papers/")]
    (out / "run.json").write_text(json.dumps(facts))
    pulib("export", "--run", out, "--output", tmp_path / "old.csv")
    assert (tmp_path / "old.csv").read_bytes() == (tmp_path / "new.csv").read_bytes()


def test_the_wrong_language_publishes_nothing(pulib, tmp_path):
    options = ["--input", write(tmp_path / "ja.csv", {"text": [JAPANESE]}), "--model", "problem-en"]
    said = pulib("sentences", "extract", *options, "--output", tmp_path / "out", status=3)
    assert "language that the model never saw" in said.err
    assert not (tmp_path / "out").exists()


def test_evaluate_tries_every_clue_set(pulib, tmp_path):
    labelled = write(tmp_path / "labelled.parquet", abstracts(60))
    said = pulib(
        "sentences", "evaluate", "--input", labelled, "--draws", 2, "--output", tmp_path / "out"
    )
    results = pd.read_parquet(tmp_path / "out/results.parquet")
    # Two shares of: auto, and two learners on all words and on 4 sets × 9 counts × 2 selections.
    assert len(results) == len(record(tmp_path / "out")["results"]) == 2 * (1 + 2 * (1 + 72))
    assert results.query("train_share == 0.9 and clues == 'both' and n == 10").f1.min() == 1
    assert results.query("clues == 'negative' and n == 1").f1.max() < 0.7
    assert "naive-bayes, trained on 10%" in said.out
    assert report(tmp_path / "out").count("<svg") == 6


@pytest.mark.parametrize(
    ("change", "options", "status", "message"),
    [
        ({}, ["--role", "gap"], 2, "Give --role one of: "),
        ({"doc_id": 1}, [], 2, "Label more documents"),
        ({"labels": ""}, [], 2, "Check --label-column"),
        ({"position": "first"}, [], 2, "Give --position-column numbers"),
        (
            {"doc_id": lambda rows: rows.doc_id.where(rows.index > 0)},
            [],
            2,
            "1 rows name no document",
        ),
        (
            {"labels": lambda rows: np.random.default_rng(0).choice(["a", ""], len(rows))},
            [],
            3,
            "chance",
        ),
    ],
)
def test_labels_that_cannot_train_are_refused(pulib, tmp_path, change, options, status, message):
    labelled = write(tmp_path / "labelled.parquet", pd.DataFrame(abstracts(80)).assign(**change))
    arguments = ["--input", labelled, *options, "--output", tmp_path / "out"]
    assert message in pulib("sentences", "train", *arguments, status=status).err
    assert not (tmp_path / "out").exists()
