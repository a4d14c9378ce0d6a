import json
from importlib.resources import files
from pathlib import Path

import pandas as pd
import pytest

from pulib.cli import main
from tests.outputs import record_in, scores_in


@pytest.fixture(scope="module")
def store(spark, data, tmp_path_factory):
    output = tmp_path_factory.mktemp("store") / "tokens"
    arguments = ["--input", data / "corpus.parquet", "--keep", "kind", "--output", output]
    assert main(["tokenize", *map(str, arguments)]) == 0
    return output


def test_a_store_stands_in_for_its_text(pulib, store, trained, data, tmp_path):
    assert record_in(store)["counts"]["documents"] == 900
    pulib(
        "classify",
        "--positives",
        data / "few.parquet",
        "--unlabeled",
        store,
        "--keep",
        "kind",
        "--output",
        tmp_path / "a",
    )
    pulib("score", "--model", trained / "model", "--input", store, "--output", tmp_path / "b")
    pd.testing.assert_frame_equal(scores_in(tmp_path / "a"), scores_in(trained))
    pd.testing.assert_frame_equal(
        scores_in(tmp_path / "b"), scores_in(trained).drop(columns="kind")
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (["--form", "base"], "was made with another --form"),
        (["--dictionary", "unidic-lite"], "was made with another --dictionary"),
        (["--id-column", "kind"], "was made with another --id-column"),
        (["--keep", "date"], "Tokenize again with --keep date"),
        (["--where", "id > 3"], "cannot filter the token store"),
    ],
)
def test_a_mismatch_is_refused(pulib, store, data, tmp_path, change, message):
    arguments = [
        "--positives",
        data / "few.parquet",
        "--unlabeled",
        store,
        "--output",
        tmp_path / "out",
    ]
    assert message in pulib("classify", *arguments, *change, status=2).err


def test_a_store_is_made_for_a_model_of_format_1(pulib, tmp_path):
    stored = Path(__file__).parents[1] / "stored" / "format-1"
    model, text = ["--model", stored / "auto" / "model"], tmp_path / "day.parquet"
    pd.DataFrame({"id": ["a", "b"], "text": ["<p>台\n風と大雨</p>", "晴れ"]}).to_parquet(text)
    pulib("tokenize", "--input", text, "--output", tmp_path / "new")
    refusal = pulib(
        "score", *model, "--input", tmp_path / "new", "--output", tmp_path / "a", status=2
    )
    assert "Tokenize again with --model" in refusal.err
    tokenize = ["tokenize", *model, "--input", text, "--output", tmp_path / "old"]
    assert "trained with another --form" in pulib(*tokenize, "--form", "base", status=2).err
    pulib(*tokenize)
    pulib("score", *model, "--input", tmp_path / "old", "--output", tmp_path / "a")
    pulib("score", *model, "--input", text, "--output", tmp_path / "b")
    pd.testing.assert_frame_equal(scores_in(tmp_path / "a"), scores_in(tmp_path / "b"))


def test_a_store_of_format_1_supplies_its_cleaning(pulib, tmp_path):
    tokens = Path(__file__).parents[1] / "stored" / "format-1" / "tokens"
    examples = ["--positives", files("pulib") / "sample" / "examples.jsonl"]
    pulib(
        "classify",
        *examples,
        "--topic-column",
        "topic",
        "--unlabeled",
        tokens,
        "--output",
        tmp_path / "out",
    )
    manifest = json.loads((tmp_path / "out" / "model" / "model.json").read_bytes())
    assert (manifest["format"], manifest["tokenizer"]["cleaning"]) == (2, [])
