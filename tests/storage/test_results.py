"""Results in both layouts, as when a lake is copied from an object store."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from pulib.ml import read_scores

RELEASED = Path(__file__).parents[1] / "stored/format-1"
ROWS = len(pd.read_parquet(RELEASED / "auto/scores"))


def copy_nested(source, output):
    """With a second folder, of a run that never published."""
    record = json.loads((source / "run.json").read_bytes())
    name = f"run-{record['run_id']}"
    for each in (name, "run-" + "0" * 32):
        shutil.copytree(source, output / each)
    record["files"] = [f"{name}/{file}" for file in (*record["files"], "run.json")]
    (output / "run.json").write_text(json.dumps(record))
    return output


def test_the_days_are_one_table_of_whole_results(pulib, spark, tmp_path):
    lake = tmp_path / "lake"
    shutil.copytree(RELEASED / "auto", lake / "dt=a")
    model = copy_nested(RELEASED / "auto", lake / "dt=b") / "model"
    (copy_nested(RELEASED / "auto", lake / "dt=c") / "run.json").unlink()
    tokens = copy_nested(RELEASED / "tokens", tmp_path / "tokens")
    pulib("score", "--model", model, "--input", tokens, "--output", lake / "dt=d")
    scores = read_scores(spark, f"{lake}/dt=*")
    found = dict(scores.groupBy("dt").count().collect())
    assert found == {"a": ROWS, "b": ROWS, "d": len(pd.read_parquet(lake / "dt=d/scores"))}
    assert "answer" in scores.columns  # Format 1 has no such column.


@pytest.mark.parametrize("copy", [shutil.copytree, copy_nested])
def test_a_token_store_that_lacks_a_file_is_refused(pulib, tmp_path, copy):
    tokens = copy(RELEASED / "tokens", tmp_path / "tokens")
    for part in tokens.rglob("part-*"):
        part.rename(part.with_name("part-other.parquet"))
    job = ["score", "--model", RELEASED / "auto/model", "--input", tokens]
    assert "only a part" in pulib(*job, "--output", tmp_path / "out", status=2).err
