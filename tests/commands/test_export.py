import shutil
from importlib.resources import files
from pathlib import Path

import pandas as pd
import pytest

from tests.commands.test_review import answered, table_in
from tests.outputs import record_in, scores_in

RELEASED = Path(__file__).parents[1] / "stored" / "format-1"


def finds_in(run):
    finds = scores_in(run).query("positive and not example")
    return finds.sort_values(["topic", "probability", "score"], ascending=[True, False, False])


@pytest.fixture
def export(pulib, tmp_path):
    def run(folder, *options):
        pulib("export", "--run", folder, "--output", tmp_path / "a.xlsx", "--overwrite", *options)
        return pd.read_excel(tmp_path / "a.xlsx", dtype={"id": str})

    return run


@pytest.fixture
def score(pulib, trained, tmp_path):
    def run(source, *options):
        out = tmp_path / "out"
        pulib("score", "--model", trained / "model", "--input", source, "--output", out, *options)
        return out

    return run


def test_the_finds_come_best_first_with_their_text(export, trained, articles):
    table, finds = export(trained), finds_in(trained)
    assert list(table) == ["id", "topic", "probability", "answer", "terms", "kind", "text"]
    assert len(table) == record_in(trained)["topics"]["positive"]["flagged"] > 0
    assert table.id.astype(int).tolist() == finds.id.tolist()
    assert table.probability.tolist() == pytest.approx(finds.probability.tolist(), abs=1e-4)
    assert table.terms.tolist() == finds.terms.map(", ".join).tolist()
    assert table[["kind", "text"]].equals(
        articles.loc[finds.id, ["kind", "text"]].reset_index(drop=True)
    )


def test_only_an_export_is_replaced_and_only_when_told(pulib, trained, tmp_path):
    command = ["export", "--run", trained, "--output", tmp_path / "a.csv"]
    pulib(*command)
    assert "add --overwrite" in pulib(*command, status=2).err
    (tmp_path / "a.csv").write_text("id,topic,text\n1,a,mine\n")
    assert "never replaced" in pulib(*command, "--overwrite", status=2).err
    assert (tmp_path / "a.csv").read_text().endswith("mine\n")
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_a_repeated_or_missing_id_gets_its_own_text(export, score, articles, tmp_path):
    corpus = pd.concat([articles[:300], articles[:20]], ignore_index=True)
    ids = [f"d{number % 40}" if number % 40 else None for number in range(len(corpus))]
    corpus.assign(id=ids, row=corpus.index, raw=b"\xff").to_parquet(tmp_path / "corpus.parquet")
    run = score(tmp_path / "corpus.parquet", "--keep", "row", "--keep", "raw", "--only-positive")
    table = export(run)
    assert sorted(table.row) == sorted(finds_in(run).row)
    assert table.text.tolist() == corpus.text[table.row].tolist()
    assert table.id.isna().any()
    assert set(table.raw) == {"0xff"}


def test_token_stores_lead_to_their_text(pulib, export, score, articles, tmp_path):
    articles.rename(columns={"text": "body", "id": "n"}).to_csv(tmp_path / "corpus.csv")
    tokenize = ["tokenize", "--input", tmp_path / "corpus.csv", "--text-column", "body"]
    for day, where in enumerate(["n < 100", "n >= 800"]):
        pulib(*tokenize, "--keep", "n", "--where", where, "--output", tmp_path / f"day{day}")
    run = score(tmp_path / "day*", "--keep", "n")
    table = export(run)
    assert table.n.tolist() == finds_in(run).n.astype(int).tolist()
    assert table.text.tolist() == articles.text[table.n].tolist()


def test_a_changed_corpus_is_refused_and_a_moved_one_checked(
    pulib, export, score, articles, tmp_path
):
    corpus = tmp_path / "corpus.parquet"
    articles.to_parquet(corpus)
    run = score(corpus)
    before, command = export(run), ["export", "--run", run, "--output", tmp_path / "b.csv"]
    assert export(run, "--input", shutil.copy(corpus, tmp_path / "copy.parquet")).equals(before)
    edited = articles.copy()
    edited.loc[int(before.id[0]), "text"] = "Withdrawn."
    edited.to_parquet(corpus)
    assert "has changed since the run" in pulib(*command, status=2).err
    assert "1 of the finds are gone" in pulib(*command, "--input", corpus, status=2).err
    pd.concat([articles, articles[:1]]).to_parquet(corpus)
    assert "it has 901 documents" in pulib(*command, "--input", corpus, status=2).err
    assert not (tmp_path / "b.csv").exists()


@pytest.mark.parametrize("method", ["auto", "hard-soft"])
def test_a_run_of_format_1(export, method):
    articles = files("pulib") / "sample" / "articles.jsonl"
    table = export(RELEASED / method, "--input", articles)
    finds, texts = finds_in(RELEASED / method), pd.read_json(articles, lines=True).set_index("id")
    assert len(finds)
    assert table.sort_values("topic", kind="stable").id.tolist() == finds.id.tolist()
    assert table.text.tolist() == texts.text[table.id].tolist()


def test_a_run_that_lost_a_file_is_refused(pulib, trained, tmp_path):
    run = shutil.copytree(trained, tmp_path / "run")
    next((run / "scores").glob("*.parquet")).unlink()
    said = pulib("export", "--run", run, "--output", tmp_path / "a.csv", status=2).err
    assert "does not hold the files that the run wrote" in said


def test_with_no_estimate_the_ranking_follows_the_confirmed(pulib, export, tmp_path):
    articles, sheet = files("pulib") / "sample" / "articles.jsonl", tmp_path / "sheet.xlsx"
    first, second = tmp_path / "first", tmp_path / "second"
    pulib("classify", "--word", "telescope", "--unlabeled", articles, "--output", first)
    pulib("review", "--run", first, "--teach", 3, "--output", sheet)
    asked = table_in(sheet).id.tolist()
    answered(sheet, sheet, asked[:1])
    pulib("classify", "--from", first, "--reviewed", sheet, "--output", second)
    table, unread = export(second), scores_in(second).query("id not in @asked")
    assert table.answer.tolist() == ["yes", *["unconfirmed"] * 100]
    best = unread.sort_values(["score", "id"], ascending=[False, True]).id[:100]
    assert table.id.tolist() == [asked[0], *best]
    assert table.probability[1:].isna().all()
