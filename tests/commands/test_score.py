import shutil
from glob import glob

import duckdb
import pandas as pd
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest

from tests.outputs import record_in, scores_in


@pytest.fixture
def score(pulib, trained):
    def run(source, output, *options, status=0):
        model = trained / "model"
        return pulib(
            "score",
            "--model",
            model,
            "--input",
            source,
            "--output",
            output,
            *options,
            status=status,
        )

    return run


@pytest.fixture
def lake(articles, tmp_path):
    articles.assign(dt=["2027-01-02", "2027-01-03"] * 450).to_parquet(
        tmp_path / "in", partition_cols="dt"
    )
    return tmp_path / "in"


def test_scores_equal_those_of_classify(score, trained, data, tmp_path):
    ran = score(data / "corpus.parquet", tmp_path / "out", "--keep", "kind")
    pd.testing.assert_frame_equal(scores_in(tmp_path / "out"), scores_in(trained))
    assert record_in(tmp_path / "out")["drift"]["topics"]["positive"]["score_shift"] == 0
    assert "Warning" not in ran.err
    held = record_in(tmp_path / "out")["topics"]["positive"]["scored_examples"]
    assert held == scores_in(trained).example.sum()


def test_threshold_options_move_the_line_but_no_score(score, trained, data, tmp_path):
    usual = scores_in(trained).set_index("id")
    score(data / "corpus.parquet", tmp_path / "top", "--top", 7, "--only-positive")
    top = scores_in(tmp_path / "top").set_index("id")
    assert set(top.index[~top.example]) == set(usual[~usual.example].score.nlargest(7).index)
    pd.testing.assert_series_equal(top.score, usual.score[top.index])

    score(data / "corpus.parquet", tmp_path / "half", "--min-recall", 0.5)
    half = scores_in(tmp_path / "half").set_index("id")
    assert 0.35 < half.positive[(usual.kind == "k0") & ~usual.example].mean() < 0.75


def test_days_read_together_as_one_table(score, spark, lake, tmp_path):
    out = tmp_path / "lake"
    for day in ("2027-01-02", "2027-01-03", "2027-01-04"):
        score(lake, out / f"dt={day}", "--where", f"dt = '{day}'", "--allow-empty")
    (tmp_path / "quiet day").mkdir()
    score(tmp_path / "quiet day", out / "dt=2027-01-01")
    assert record_in(out / "dt=2027-01-02")["inputs"]["input"]["files"] == 1
    quiet, usual = (pq.ParquetDataset(out / f"dt=2027-01-0{day}" / "scores") for day in (1, 2))
    assert quiet.schema == usual.schema
    assert len(scores_in(out / "dt=2027-01-04")) == 0

    files = f"{out}/dt=*/scores/*.parquet"
    for table in (
        pd.DataFrame(
            spark.read.option("basePath", str(out)).parquet(files).select("id", "dt").collect(),
            columns=["id", "dt"],
        ),
        ds.dataset(glob(files), partitioning="hive").to_table().to_pandas(),  # noqa: PTH207
        duckdb.sql(f"SELECT * FROM read_parquet('{files}', hive_partitioning = true)").df(),
    ):
        assert sorted(table.id) == list(range(900))
        assert table.dt.astype(str).value_counts().to_dict() == {
            "2027-01-02": 450,
            "2027-01-03": 450,
        }


def test_a_late_day_is_exit_3_and_is_scored_once_it_has_come(score, lake, tmp_path):
    day, out = ["--where", "dt = '2027-01-04'"], tmp_path / "out"
    assert "--allow-empty" in score(lake, out, *day, status=3).err
    assert not out.exists()
    shutil.copytree(lake / "dt=2027-01-03", lake / "dt=2027-01-04")
    score(lake, out, *day)
    assert len(scores_in(out)) == 450


def test_a_retry_is_free_until_the_days_files_or_the_settings_change(score, lake, tmp_path):
    day, out = ["--where", "dt = '2027-01-02'"], tmp_path / "out"
    score(lake, out, *day)
    first = record_in(out)["run_id"]
    shutil.copytree(lake / "dt=2027-01-03", lake / "dt=2027-01-04")
    assert "already done" in score(lake, out, *day).out
    assert "--overwrite" in score(lake, out, *day, "--only-positive", status=2).err
    shutil.copy(next((lake / "dt=2027-01-03").iterdir()), lake / "dt=2027-01-02" / "late.parquet")
    score(lake, out, *day, status=2)
    assert record_in(out)["run_id"] == first
    score(lake, out, *day, "--overwrite")
    assert len(scores_in(out)) == 900


@pytest.mark.parametrize("clock", ["CURRENT_DATE", "now()"])
def test_a_filter_that_reads_the_clock_is_never_already_done(score, lake, tmp_path, clock):
    where = ["--where", f"id < year({clock})"]
    score(lake, tmp_path / "out", *where)
    assert "--overwrite" in score(lake, tmp_path / "out", *where, status=2).err


def test_a_result_that_was_tampered_with_is_neither_trusted_nor_deleted(score, data, tmp_path):
    corpus, out = data / "corpus.parquet", tmp_path / "out"
    score(corpus, out)
    next((out / "scores").glob("*.parquet")).rename(out / "scores" / "notes.xlsx")
    assert "add --overwrite" in score(corpus, out, status=2).err
    assert "scores/notes.xlsx" in score(corpus, out, "--overwrite", status=2).err


def test_a_catalog_table(score, spark, trained, data, tmp_path):
    spark.read.parquet(str(data / "corpus.parquet")).createOrReplaceTempView("news")
    score("table:news", tmp_path / "out", "--where", "id < 100")
    pd.testing.assert_series_equal(
        scores_in(tmp_path / "out").score, scores_in(trained).score[:100]
    )
    assert "overlaps" in score("table:news", data / "inside", status=2).err
    assert "absent" in score("table:absent", tmp_path / "other", status=2).err


def test_a_wrong_or_empty_column_is_refused(score, articles, tmp_path):
    articles.assign(note=["w0001", None, None] * 300).to_parquet(tmp_path / "day.parquet")
    for column, message in (
        ("kind", "100% of the words are unknown"),
        ("note", "67% of the rows have no text"),
    ):
        assert (
            message
            in score(
                tmp_path / "day.parquet", tmp_path / "out", "--text-column", column, status=3
            ).err
        )
    assert not (tmp_path / "out").exists()


def test_drift_warns_and_can_refuse(score, data, tmp_path):
    only_topic = ["--where", "kind = 'k0'"]
    ran = score(data / "corpus.parquet", tmp_path / "out", *only_topic)
    assert "the scores have shifted" in ran.err
    assert "documents are flagged, against" in ran.err
    score(
        data / "corpus.parquet", tmp_path / "other", *only_topic, "--max-score-shift", 0.5, status=3
    )


def test_an_oversize_document_is_refused_by_its_id(score, tmp_path):
    pd.DataFrame({"id": ["small", "huge"], "text": ["a", "a " * 10_000_001]}).to_parquet(
        tmp_path / "day.parquet"
    )
    assert (
        "The document huge is over 20 MB"
        in score(tmp_path / "day.parquet", tmp_path / "out", status=2).err
    )


@pytest.mark.parametrize("positives", [0, 40, 180])
def test_each_day_is_counted_by_its_own_scores(score, articles, tmp_path, positives):
    on_topic, others = articles.query("kind == 'k0'"), articles.query("kind != 'k0'")
    pd.concat([on_topic.tail(positives), others.tail(200)]).to_parquet(tmp_path / "day.parquet")
    score(tmp_path / "day.parquet", tmp_path / "out")
    low, high = record_in(tmp_path / "out")["topics"]["positive"]["estimated_positives_interval"]
    assert low <= positives <= high
