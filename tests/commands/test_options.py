"""Options whose effect no other test would miss."""

import pandas as pd
import pytest

from pulib.model.model import Model
from tests.abstracts import abstracts
from tests.outputs import record_in, scores_in


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_examples_have_a_layout_of_their_own(pulib, tmp_path, suffix):
    if suffix == "csv":
        (tmp_path / "p.csv").write_text("key^body\n1^cat\n")
        (tmp_path / "u.csv").write_text("id~text\n7~dog\n8~owl\n")
        options = ["--delimiter", "~", "--positives-delimiter", "^"]
    else:
        for name, sheet, table in (
            ("p", "yes", {"key": [1], "body": ["cat"]}),
            ("u", "all", {"text": ["dog", "owl"]}),
        ):
            with pd.ExcelWriter(tmp_path / f"{name}.xlsx") as book:
                pd.DataFrame(table).map(lambda _: "decoy").to_excel(
                    book, sheet_name="old", index=False
                )
                pd.DataFrame(table).to_excel(book, sheet_name=sheet, index=False)
        options = ["--sheet", "all", "--positives-sheet", "yes"]
    pulib(
        "terms", "--positives", tmp_path / f"p.{suffix}", "--unlabeled", tmp_path / f"u.{suffix}",
        "--positives-text-column", "body", *options, "--output", tmp_path / "out",
    )  # fmt: skip
    terms = pd.read_parquet(tmp_path / "out" / "terms").set_index("term").direction
    assert terms.to_dict() == {"cat": "positive", "dog": "unlabeled", "owl": "unlabeled"}


def test_a_target_is_filtered_and_a_model_is_cut_to_size(pulib, data, tmp_path):
    examples = pd.read_parquet(data / "few.parquet")
    examples[["id"]].rename(columns={"id": "key"}).to_parquet(
        tmp_path / "keys.parquet", index=False
    )
    pulib(
        "classify", "--positives", tmp_path / "keys.parquet", "--positives-id-column", "key",
        "--unlabeled", data / "corpus.parquet", "--method", "hard", "--alpha", -0.8,
        "--target", data / "corpus.parquet", "--target-where", "id < 200",
        "--max-terms", 300, "--output", tmp_path / "out",
    )  # fmt: skip
    scores = scores_in(tmp_path / "out")
    assert scores.id.tolist() == list(range(200))
    assert scores.id[scores.example].tolist() == examples.id.tolist()
    assert (scores.positive == (scores.example | (scores.score > -0.8))).all()
    assert (scores.positive & ~scores.example & (scores.score < 0)).any()
    assert len(Model.load(tmp_path / "out" / "model", "").vocabulary) == 300


def test_a_search_draws_by_its_seed_and_passes_over_answers_in_cp932(pulib, data, tmp_path):
    def draw(name, *options):
        search = ["--query", "w0001", "--sample", 7, "--input", data / "corpus.parquet"]
        pulib("review", *search, *options, "--output", tmp_path / name)
        return pd.read_csv(tmp_path / name, dtype=str)

    first = draw("first.csv")
    assert len(first) == 7
    assert set(draw("other.csv", "--seed", 1).id) != set(first.id)
    (tmp_path / "sheets").mkdir()
    first.assign(answer="はい").to_csv(tmp_path / "sheets/a.csv", index=False, encoding="cp932")
    more = draw("more.csv", "--reviewed", tmp_path / "sheets", "--reviewed-encoding", "cp932")
    assert len(set(more.id) - set(first.id)) == 7


def test_evaluate_compares_on_a_sample(pulib, data, tmp_path):
    pulib(
        "evaluate", "--input", data / "corpus.parquet", "--label-column", "kind", "--examples", 10,
        "--method", "hard", "--max-documents", 200, "--output", tmp_path / "out",
    )  # fmt: skip
    record = record_in(tmp_path / "out")
    assert sum(topic["documents"] for topic in record["topics"].values()) == 200
    assert (record["counts"]["documents"], record["counts"]["compared"]) == (900, 200)


def test_labelled_sentences_are_placed_by_the_named_columns(pulib, tmp_path):
    rows = pd.DataFrame(abstracts(30)).rename(columns={"position": "place"})
    rows = rows.assign(key=rows.index)
    # A second row for each sentence, whose text differs, so that only the key joins the two.
    pd.concat([rows, rows.assign(text=rows.text + " Yes.")]).to_parquet(tmp_path / "in.parquet")
    common = ["--input", tmp_path / "in.parquet", "--id-column", "key"]
    pulib(
        "sentences",
        "evaluate",
        *common,
        "--train-share",
        0.6,
        "--draws",
        1,
        "--output",
        tmp_path / "out",
    )
    record = record_in(tmp_path / "out")
    assert record["counts"]["sentences"] == len(rows)
    assert {row["train_share"] for row in record["results"]} == {0.6}
    refused = pulib(
        "sentences",
        "train",
        *common,
        "--position-column",
        "text",
        "--output",
        tmp_path / "no",
        status=2,
    )
    assert "Give --position-column numbers" in refused.err
