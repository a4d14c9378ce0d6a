import re

import numpy as np
import pandas as pd
import pytest
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.feature import VectorAssembler

from pulib import PUClassifier, TextVectorizer
from pulib.errors import InputError
from pulib.ml import PUEstimator
from tests.corpora import as_texts, label_first, topical_counts
from tests.outputs import scores_in

COUNTS, TRUTH = topical_counts()
TABLE = pd.DataFrame(
    {"id": range(len(TRUTH)), "body": as_texts(COUNTS), "label": label_first(TRUTH, [0], 30)[:, 0]}
)


@pytest.fixture
def frame(spark, tmp_path):
    TABLE.to_parquet(tmp_path / "in.parquet")
    return spark.read.parquet(str(tmp_path / "in.parquet"))


def test_a_saved_pipeline_scores_as_the_estimator_and_the_command_do(pulib, frame, tmp_path):
    stages = [
        VectorAssembler(inputCols=["id"], outputCol="v"),
        PUEstimator(inputCol="body", seed=3),
    ]
    Pipeline(stages=stages).save(str(tmp_path / "unfitted"))
    Pipeline.load(str(tmp_path / "unfitted")).fit(frame).save(str(tmp_path / "fitted"))
    fitted = PipelineModel.load(str(tmp_path / "fitted"))
    rows = fitted.transform(frame).orderBy("id").collect()

    counts = TextVectorizer().fit_transform(TABLE.body)
    expected = PUClassifier(random_state=3).fit(counts, TABLE.label).score_samples(counts)
    np.testing.assert_allclose([row.score for row in rows], expected, atol=1e-4)
    assert np.mean([row.prediction == (TRUTH[row.id] == 0) for row in rows]) > 0.9
    assert all(row.v[0] == row.id and bool(row.terms) == bool(row.prediction) for row in rows)
    assert fitted.stages[1].estimated_positives[0] == pytest.approx(
        (TRUTH == 0).sum() - 30, rel=0.3
    )

    model = next((tmp_path / "fitted" / "stages").glob("*/model"))
    pulib(
        "score",
        "--model",
        model,
        "--input",
        tmp_path / "in.parquet",
        "--text-column",
        "body",
        "--output",
        tmp_path / "out",
    )
    np.testing.assert_allclose(scores_in(tmp_path / "out").score, expected, atol=1e-4)


def test_transform_scores_once_and_reads_only_what_is_asked_for(session, frame, tmp_path):
    model = PUEstimator(inputCol="body", settings={"method": "hard"}).fit(frame)
    TABLE.assign(dt=["a", "b"] * (len(TABLE) // 2)).to_parquet(
        tmp_path / "lake", partition_cols=["dt"]
    )
    scored = model.transform(session.spark.read.parquet(str(tmp_path / "lake")))
    found = scored.where("dt = 'b' and prediction = 1").select("id", "score", "terms")
    plan = found._jdf.queryExecution().executedPlan().toString()
    assert plan.count("ArrowEvalPython") == 1
    assert "ReadSchema: struct<id:bigint,body:string>" in plan
    assert re.search(r"PartitionFilters: \[[^]]*\(dt#\d+ = b\)", plan)
    everything = scored.select("id", "prediction").collect()
    assert len(everything) == len(TABLE)
    flagged = {row.id for row in everything if row.prediction and row.id % 2}
    assert {row.id for row in found.collect()} == flagged != set()


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({}, "no column 'text'"),
        ({"inputCol": "body", "labelCol": "id"}, "hold only 1, 0 and -1"),
        ({"inputCol": "body", "settings": {"colour": 1}}, "no setting 'colour'"),
        ({"inputCol": "body", "settings": {"method": "svm"}}, "'svm' is not valid"),
    ],
)
def test_bad_parameters(frame, params, message):
    with pytest.raises(InputError, match=message):
        PUEstimator(**params).fit(frame)


def test_spark_connect_is_refused():
    remote = type("SparkSession", (), {"__module__": "pyspark.sql.connect.session"})
    frame = type("DataFrame", (), {"sparkSession": remote()})
    with pytest.raises(InputError, match="Spark Connect"):
        PUEstimator()._fit(frame())
