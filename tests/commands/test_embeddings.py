"""`--embedding-column` through every command. `Collection` gives the scores to expect."""

import json

import numpy as np
import pandas as pd
import pytest
from pyspark.ml.functions import array_to_vector

from pulib import Collection
from pulib.cli import main
from pulib.learn.auto import pool
from tests.commands.test_review import answered, table_in
from tests.commands.test_review_page import sit  # noqa: F401
from tests.corpora import as_texts, telling_vectors, topical_counts
from tests.outputs import record_in, scores_in

COUNTS, KINDS = topical_counts(documents=1200, topics=6, terms=600, length=10)
ALL = pd.DataFrame({"id": range(1200), "text": as_texts(COUNTS)})
ALL["vector"] = pd.Series(list(telling_vectors(KINDS).astype(np.float32))).mask(ALL.id % 9 == 8)
CORPUS, NEW = ALL[:900], ALL[900:]
TOPIC = ALL.id[KINDS == 0]
EXAMPLES = TOPIC[:30].tolist()


@pytest.fixture(scope="module")
def folder(spark, tmp_path_factory):
    """With `out`, a run on examples that are text alone."""
    folder = tmp_path_factory.mktemp("embedded")
    (folder / "corpus").mkdir()
    CORPUS[:400].to_parquet(folder / "corpus/a.parquet")
    CORPUS[400:].to_parquet(folder / "corpus/b.parquet")
    NEW.to_parquet(folder / "new.parquet")
    ALL.loc[EXAMPLES, ["text"]].to_csv(folder / "examples.csv", index=False)
    assert main(list(map(str, ["classify", *training(folder), "--output", folder / "out"]))) == 0
    return folder


def training(folder, corpus="corpus"):
    inputs = ["--positives", folder / "examples.csv", "--unlabeled", folder / corpus]
    return [*inputs, "--embedding-column", "vector"]


def searched():
    return Collection(CORPUS, embedding_column="vector").search(EXAMPLES)


def assert_same_scores(output, expected):
    np.testing.assert_allclose(scores_in(output).score, expected.sort_values("id").score, atol=1e-4)


def test_classify_agrees_with_a_search_and_says_what_counted(folder):
    assert_same_scores(folder / "out", searched().results())
    record = record_in(folder / "out")
    assert record["topics"]["positive"]["embedding_weight"] == 1
    assert "100 rows have no vector in 'vector'" in " ".join(record["warnings"])


def test_so_it_does_where_the_pool_is_a_part_of_the_corpus(pulib, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "_DOCUMENTS", 400)
    pulib("classify", *training(folder), "--output", tmp_path / "out")
    assert_same_scores(tmp_path / "out", searched().results())


def test_new_rows_score_alike_from_any_format_and_better_than_by_words(
    pulib, spark, folder, tmp_path
):
    def score(source, name, *options):
        model = ["--model", folder / "out/model", *options]
        pulib("score", *model, "--input", source, "--output", tmp_path / name)
        return scores_in(tmp_path / name)

    expected, truth = score(folder / "new.parquet", "parquet"), KINDS[900:] == 0
    NEW.assign(vector=None).to_parquet(tmp_path / "none.parquet")
    by_words = score(tmp_path / "none.parquet", "none")
    assert (expected.positive != truth).sum() < (by_words.positive != truth).sum() / 2
    lacking = NEW.vector.isna().to_numpy()
    np.testing.assert_allclose(by_words.score[lacking], expected.score[lacking], atol=1e-5)

    NEW.rename(columns={"vector": "v"}).to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    frame = spark.read.parquet(str(folder / "new.parquet")).fillna({"text": ""})
    dense = frame.where("vector is not null").withColumn("vector", array_to_vector("vector"))
    dense = dense.unionByName(frame.where("vector is null").drop("vector"), True)
    dense.write.parquet(str(tmp_path / "ml"))
    dense.createOrReplaceTempView("embedded")
    store = ["--input", folder / "new.parquet", "--output", tmp_path / "store"]
    pulib("tokenize", "--model", folder / "out/model", *store)
    for number, (source, *options) in enumerate(
        [
            (tmp_path / "a.jsonl", "--embedding-column", "v"),
            (tmp_path / "ml",),
            ("table:embedded",),
            (tmp_path / "store",),
        ]
    ):
        scores = score(source, f"out{number}", *options)
        np.testing.assert_allclose(scores.score, expected.score, atol=1e-3)


def test_a_token_store_keeps_them_and_the_paper_s_methods_pass_them_by(pulib, folder, tmp_path):
    corpus = ["--input", folder / "corpus", "--embedding-column", "vector"]
    pulib("tokenize", *corpus, "--output", tmp_path / "store")
    inputs = training(folder, tmp_path / "store")[:-2]
    pulib("classify", *inputs, "--output", tmp_path / "auto")
    assert_same_scores(tmp_path / "auto", scores_in(folder / "out"))
    pulib("classify", *inputs, "--method", "soft", "--output", tmp_path / "soft")
    assert not json.loads((tmp_path / "soft/model/model.json").read_text())["embedding_column"]


def test_examples_from_elsewhere_need_vectors_of_their_own(pulib, folder, tmp_path):
    outside = NEW[NEW.id.isin(TOPIC)][:30]
    options = [*training(folder)[2:], "--positives", tmp_path / "e.csv", "--output", tmp_path / "o"]
    outside[["text"]].to_csv(tmp_path / "e.csv", index=False)
    assert "Only 0 of the 30 examples" in pulib("classify", *options, status=2).err
    outside.to_csv(tmp_path / "e.csv", index=False)
    pulib("classify", *options)
    assert (scores_in(tmp_path / "o").positive == (KINDS[:900] == 0)).mean() > 0.92


def test_a_review_asks_learns_and_audits_with_them(pulib, folder, tmp_path):
    sheet, search = tmp_path / "sheet.csv", searched()
    pulib("review", "--run", folder / "out", "--teach", 20, "--output", sheet)
    asked = table_in(sheet).id.astype(int)
    assert set(asked) == set(search.next(20).id)
    again = ["classify", "--from", folder / "out", "--reviewed"]
    pulib(*again, answered(sheet, tmp_path / "a.csv", TOPIC), "--output", tmp_path / "taught")
    search.answer({id_: id_ in set(TOPIC) for id_ in asked})
    assert_same_scores(tmp_path / "taught", search.results())

    audit = tmp_path / "audit.csv"
    pulib("review", "--run", folder / "out", "--teach", 0, "--audit", 100, "--output", audit)
    pulib(*again, answered(audit, tmp_path / "b.csv", TOPIC), "--output", tmp_path / "audited")
    assert record_in(tmp_path / "audited")["topics"]["positive"]["audit"]["precision"][0] > 0.85


def test_the_page_counts_as_the_run_did(sit, folder):  # noqa: F811
    counts = []
    sit(lambda reader: counts.append(reader.count()), "--run", folder / "out", "--output", "a.csv")
    assert counts == [pytest.approx(searched().count[1], rel=0.06)]


def test_export_tells_rows_of_one_id_apart_by_their_scores(pulib, folder, tmp_path):
    NEW.assign(id=NEW.id // 2).to_parquet(tmp_path / "twice.parquet")
    inputs = ["--model", folder / "out/model", "--input", tmp_path / "twice.parquet"]
    pulib("score", *inputs, "--output", tmp_path / "out")
    pulib("export", "--run", tmp_path / "out", "--output", tmp_path / "found.csv")
    found = pd.read_csv(tmp_path / "found.csv").text
    assert len(found) == scores_in(tmp_path / "out").positive.sum()
    assert found.isin(ALL.text[TOPIC]).mean() > 0.9


@pytest.mark.parametrize(
    ("command", "change", "cause"),
    [
        ("score", lambda rows: rows.drop(columns="vector"), "has no column 'vector'"),
        ("score", lambda rows: rows.assign(vector=1.5), "holds double, not lists of numbers"),
        (
            "score",
            lambda rows: rows.assign(vector=rows.vector.str[:5]),
            "24 numbers, and these have 5",
        ),
        ("tokenize", lambda rows: rows.assign(vector=rows.vector.str[:5]), "these have 5"),
    ],
)
def test_the_wrong_vectors_publish_nothing(pulib, folder, tmp_path, command, change, cause):
    change(NEW).to_parquet(tmp_path / "new.parquet")
    inputs = ["--model", folder / "out/model", "--input", tmp_path / "new.parquet"]
    assert cause in pulib(command, *inputs, "--output", tmp_path / "out", status=2).err
    assert not (tmp_path / "out").exists()


def test_options_that_could_have_no_effect_are_refused(pulib, folder, trained, tmp_path):
    out = ["--output", tmp_path / "out"]
    said = pulib("classify", *training(folder), "--method", "pebl", *out, status=2).err
    assert "--embedding-column needs the method auto" in said
    new = ["--input", folder / "new.parquet"]
    options = ["--model", trained / "model", *new, "--embedding-column", "vector"]
    assert "trained without embeddings" in pulib("score", *options, *out, status=2).err
    pulib("tokenize", *new, "--output", tmp_path / "store")
    options = ["--model", folder / "out/model", "--input", tmp_path / "store"]
    assert "--embedding-column vector" in pulib("score", *options, *out, status=2).err
