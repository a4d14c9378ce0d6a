"""Reviews that once gave a wrong result, or failed."""

import hashlib

import pandas as pd
import pytest

from pulib import Collection
from tests.commands.test_review import answered, table_in
from tests.corpora import in_words
from tests.outputs import record_in, scores_in


@pytest.fixture(scope="module")
def k0(articles):
    return articles.query("kind == 'k0'").id


def test_with_all_answered_every_figure_is_exact_and_score_agrees(
    pulib, articles, data, k0, tmp_path
):
    """Sixty documents, with ids that are bytes and no text."""
    table = articles.tail(60).assign(id=lambda t: [hashlib.md5(b"%d" % n).digest() for n in t.id])
    table.to_parquet(corpus := tmp_path / "corpus.parquet")
    positives = ["0x" + each.hex() for each in table.query("kind == 'k0'").id]
    classify = ["classify", "--positives", data / "few.parquet", "--unlabeled", corpus]
    pulib(*classify, "--output", first := tmp_path / "first")
    sheet = tmp_path / "sheet.csv"
    pulib("review", "--run", first, "--input", corpus, "--audit", 40, "--output", sheet)
    assert len(table_in(sheet)) == 60
    answered(sheet, sheet, positives)
    said = pulib(*classify, "--reviewed", sheet, "--output", second := tmp_path / "second").out
    assert f"audit rows: {len(positives)} on the topic, precision 100%, recall 100%." in said
    topic = record_in(second)["topics"]["positive"]
    assert (topic["flagged"], topic["examples"]) == (len(positives), 30)
    pulib("score", "--model", second / "model", "--input", corpus, "--output", tmp_path / "again")
    pd.testing.assert_frame_equal(scores_in(tmp_path / "again"), scores_in(second))


def test_pages_are_read_as_text_and_their_answers_count_in_a_grown_corpus(
    pulib, articles, data, k0, tmp_path
):
    pages = articles.assign(text="<p class='story'>" + articles.text + "</p>")
    pages.tail(500).to_parquet(corpus := tmp_path / "corpus.parquet")
    classify = ["classify", "--positives", data / "few.parquet", "--unlabeled", corpus]
    pulib(*classify, "--output", first := tmp_path / "first")
    sheet = tmp_path / "sheet.csv"
    pulib(
        "review", "--run", first, "--input", corpus, "--teach", 0, "--audit", 60, "--output", sheet
    )
    ids = table_in(sheet).id.astype(int)
    assert table_in(sheet).text.str.strip().tolist() == articles.text[ids].str.strip().tolist()
    search = ["review", "--query", "story", "--input", corpus, "--output", tmp_path / "search.csv"]
    assert "No document contains story" in pulib(*search, status=2).err

    def unsure(table):
        return table.assign(answer=["?", "Maybe", "保留", *table.answer[3:]])

    pages.assign(id=pages.id + 1).to_parquet(corpus)
    pulib(*classify, "--output", tmp_path / "unanswered")
    classify += ["--reviewed", answered(sheet, sheet, k0, unsure)]
    assert "count like any others" in pulib(*classify, "--output", tmp_path / "out").err
    scores = scores_in(tmp_path / "out").set_index("id")
    assert scores.answer.dropna().to_dict() == {id_ + 1: id_ in set(k0) for id_ in ids[3:]}
    assert scores.score.tolist() != scores_in(tmp_path / "unanswered").score.tolist()


def test_a_run_whose_model_was_trained_again_is_refused(pulib, few, data, tmp_path):
    corpus, run = data / "corpus.parquet", tmp_path / "run"
    pulib("classify", *few, "--output", run)
    pulib("score", "--model", run / "model", "--input", corpus, "--output", tmp_path / "day")
    review = ["review", "--run", tmp_path / "day", "--input", corpus]
    for change in (["--topic-column", "kind"], []):
        many = ["--positives", data / "many.parquet", "--unlabeled", corpus]
        pulib("classify", *many, *change, "--output", run, "--overwrite")
        assert "trained again" in pulib(*review, "--output", tmp_path / "s.csv", status=2).err


def test_requoted_examples_with_a_notice_are_their_own_rows(pulib, articles, k0, tmp_path):
    table = articles.assign(text=[in_words(text, seed) for seed, text in enumerate(articles.text)])
    table.to_parquet(corpus := tmp_path / "corpus.parquet")
    given = table.loc[k0[:30], ["text"]]
    notice = '"\nCopyright The Daily Courier. All rights reserved. Not to be reproduced.'
    for name, texts in (("plain", given), ("marked", '"' + given + notice)):
        texts.to_parquet(examples := tmp_path / f"{name}.parquet")
        options = ["--unlabeled", corpus, "--no-snippets", "--output", tmp_path / name]
        said = pulib("classify", "--positives", examples, *options).err
    assert "It was set aside" in said
    assert "courier" not in (said + (tmp_path / "marked/run.json").read_text()).lower()
    marked, plain = scores_in(tmp_path / "marked"), scores_in(tmp_path / "plain")
    assert marked.query("example").id.tolist() == k0[:30].tolist()
    pd.testing.assert_frame_equal(marked, plain)


def test_a_sheet_asks_what_a_search_asks_and_copies_once(pulib, articles, k0, tmp_path):
    stories = articles.loc[k0[30:]]
    copies = stories.assign(id=stories.id + 1000, text=stories.text + " (Courier)")
    table = pd.concat([articles, copies], ignore_index=True)
    table.to_parquet(corpus := tmp_path / "corpus.parquet")
    (ids := tmp_path / "ids.txt").write_text("\n".join(map(str, k0[:30])))
    pulib("classify", "--positive-ids", ids, "--unlabeled", corpus, "--output", tmp_path / "run")
    search = Collection(table).search(k0[:30])
    for order in ("teach", "best"):
        options = ["--order", order, "--output", sheet := tmp_path / f"{order}.csv"]
        pulib("review", "--run", tmp_path / "run", "--input", corpus, *options)
        asked = table_in(sheet).id.astype(int) % 1000
        assert asked.nunique() == 50
        assert set(asked) == set(search.next(50, order).id % 1000)


def test_a_papers_method_is_asked_about_at_its_threshold(pulib, few, data, tmp_path):
    pulib("classify", *few, "--method", "hard", "--top", 300, "--output", run := tmp_path / "run")
    sheet = tmp_path / "sheet.csv"
    pulib("review", "--run", run, "--input", data / "corpus.parquet", "--output", sheet)
    scores = scores_in(run).query("not example").set_index("id").score
    distances = (scores - record_in(run)["topics"]["positive"]["threshold"]).abs()
    asked = distances[table_in(sheet).id.astype(int)]
    assert set(asked.index) == set(distances.nsmallest(50).index)
