import math
from importlib.resources import files

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.metrics import f1_score

from pulib import Collection
from pulib.errors import InputError
from pulib.model.model import Model
from pulib.model.predictions import Predictor
from tests.corpora import as_texts, topical_counts

COUNTS, KINDS = topical_counts(documents=1200, topics=8, terms=1000, length=18)
FRAME = pd.DataFrame(
    {"id": [f"d{n}" for n in range(1200)], "text": as_texts(COUNTS), "kind": KINDS}
)
TRUTH = pd.Series(KINDS == 0, FRAME.id)
EXAMPLES = TRUTH.index[TRUTH][:30].tolist()
HIDDEN = TRUTH.sum() - 30


@pytest.fixture(scope="module")
def documents():
    return Collection(FRAME)


def answered(search, size, **order):
    search.answer(TRUTH[search.next(size, **order).id].to_dict())
    return search


def test_the_results_have_a_row_for_each_document_best_first(documents):
    results = documents.search(EXAMPLES).results()
    columns = "id score positive probability example answer terms text kind"
    assert results.columns.tolist() == columns.split()
    assert sorted(results.id) == sorted(FRAME.id)
    assert results.score.is_monotonic_decreasing
    assert set(results.id[results.example]) == set(EXAMPLES)
    assert results.answer.isna().all()
    assert (results.positive == (results.kind == 0)).mean() > 0.9


def test_answers_narrow_the_interval_around_the_truth(documents):
    search = documents.search(EXAMPLES)
    before, after = search.count, answered(answered(search, 25), 25).count
    assert before.low < after.low <= HIDDEN <= after.high < before.high


def test_all_figures_agree_with_the_results(documents):
    search = answered(documents.search(EXAMPLES), 30)
    rest = search.results().query("~example")
    hits = rest.probability[rest.positive].sum()
    assert search.count.estimate == pytest.approx(rest.probability.sum(), rel=0.01)
    assert search.precision.estimate == pytest.approx(hits / rest.positive.sum(), abs=0.01)
    assert search.recall.estimate == pytest.approx(hits / rest.probability.sum(), abs=0.01)
    assert search.unread.estimate == pytest.approx(search.count.estimate - rest.answer.sum())


def test_a_corpus_that_is_wholly_answered_is_wholly_right():
    search = Collection(FRAME[:120]).search(texts=FRAME.text[120:][KINDS[120:] == 0][:30])
    search.answer(TRUTH[:120])
    assert search.count == (TRUTH[:120].sum(),) * 3
    assert search.precision == search.recall == (1, 1, 1)
    assert search.settled
    assert search.next().empty


def test_the_order_of_rows_and_of_answers_changes_nothing(documents):
    stepwise = answered(answered(documents.search(EXAMPLES), 10), 10)
    results = stepwise.results().set_index("id")
    at_once = Collection(pa.Table.from_pandas(FRAME[::-1])).search(EXAMPLES[::-1])
    at_once.answer(results.answer.dropna())
    assert at_once.count == pytest.approx(stepwise.count)
    assert at_once.next().id.tolist() == stepwise.next().id.tolist()
    pd.testing.assert_frame_equal(at_once.results().set_index("id"), results, check_like=True)


def test_an_answer_stands_and_can_be_changed_or_taken_back(documents):
    search = documents.search(EXAMPLES)
    first, (best, *_) = search.results(), search.next(order="best").id
    assert best == first.id[~first.example].iloc[0]
    for typed, expected in ("n", False), (np.True_, True):
        search.answer({best: typed})
        row = search.results().set_index("id").loc[best]
        assert (row.answer, row.positive, row.probability) == (expected, expected, expected)
        assert best not in search.next(order="best").id.tolist()
    search.answer({best: None})
    pd.testing.assert_frame_equal(search.results(), first)


def test_a_syndicated_story_is_flagged_scored_alike_and_asked_about_once(documents):
    story = documents.search(EXAMPLES).next(1, order="best").text[0]
    copies = pd.DataFrame({"text": [f"{story} edition{n}" for n in range(20)], "kind": -1})
    search = Collection(pd.concat([FRAME, copies.assign(id=copies.index)])).search(EXAMPLES)
    found = search.results().query("text.str.startswith(@story)")
    assert found.positive.sum() == 21
    assert found.score.nunique() == 1
    assert search.next(500, order="best").text.str.startswith(story).sum() == 1
    search.answer({found.id.iloc[0]: True})
    assert not search.next(50, order="best").text.str.startswith(story).any()


def test_a_saved_model_gives_the_same_verdicts_and_holds_no_rare_word(tmp_path):
    frame = FRAME.assign(text=FRAME.text.mask(FRAME.id == EXAMPLES[0], FRAME.text + " 555x0199"))
    letter = f"{FRAME.text[5]} {FRAME.text[6]} 555x0142"
    frame.loc[frame.index[-4:], "text"] = [letter, letter, f"{letter} w0001", f"{letter} w0002"]
    search = answered(Collection(frame).search(EXAMPLES), 10)
    search.save(tmp_path)
    model, results = Model.load(tmp_path, "m"), search.results()
    predictions = Predictor(model)(model.tokenizer_spec.tokenizer().count(results.text))
    np.testing.assert_allclose(predictions.scores[:, 0], results.score, atol=1e-6)
    np.testing.assert_array_equal(predictions.found[:, 0], results.positive & ~results.example)
    assert not {"555x0199", "555x0142"} & set(model.vocabulary.to_pylist())
    with pytest.raises(InputError, match="never replaced"):
        search.save(tmp_path)


def test_columns_may_be_several_unnamed_missing_or_clashing():
    halves = FRAME.text.str.split(n=1, expand=True)
    frame = pd.DataFrame({"Title": halves[0], "body": halves[1], "score": 7})
    frame.loc[0, ["Title", "body"]] = None
    search = Collection(frame, ["title", "body"]).search(np.flatnonzero(TRUTH)[:30])
    search.answer({0: True})
    results = search.results()
    assert not results.positive.iloc[-1]
    assert (results.score_input == 7).all()
    assert results.id.iloc[-1] == 0
    assert math.isnan(results.score.iloc[-1])
    assert set(results.id[results.example]) == set(np.flatnonzero(TRUTH)[:30])


def test_from_a_word_the_count_is_unknown_until_answers_support_it(documents):
    in_topic, elsewhere = ((COUNTS[rows] > 0).mean(axis=0) for rows in (KINDS == 0, KINDS > 0))
    word = f"w{np.argmax(in_topic - 3 * elsewhere):04d}"
    search = documents.search(words=word)
    assert search.next(10).text.str.contains(word).all()
    results = answered(search, 10).results()
    assert math.isnan(search.count.estimate)
    assert search.count[1:] == (results.answer.sum(), results.answer.sum() + 1190)
    assert results.probability.isna().all()
    assert (results.positive == results.answer.fillna(False)).all()
    for _ in range(3):
        answered(search, 25)
    assert search.count.low <= TRUTH.sum() <= search.count.high < 3 * search.count.low
    assert f1_score(TRUTH, search.results().set_index("id").positive[TRUTH.index]) > 0.8


def test_words_still_lead_while_the_answers_are_no():
    marked = FRAME.text.mask(FRAME.index % 10 == 0, FRAME.text + " zebra")
    search = Collection(FRAME.assign(text=marked)).search(words=["zebra"])
    for _ in range(3):
        asked = search.next(25)
        assert asked.text.str.endswith("zebra").all()
        search.answer(dict.fromkeys(asked.id, False))


def test_a_word_that_mecab_would_cut_stays_whole():
    texts = FRAME.text.mask(TRUTH.to_numpy(), FRAME.text + " 婚活を始める")
    search = Collection(FRAME.assign(text=texts)).search(words=["婚活"])
    terms = answered(search, 5).results().query("positive").terms.explode()
    assert "婚活" in set(terms)
    assert not {"婚", "活"} & set(terms)


def test_examples_with_nothing_in_common_leave_the_count_unknown(documents):
    with pytest.warns(UserWarning, match="cannot be told") as warned:
        search = documents.search(FRAME.id[:30])
    assert warned[0].filename == __file__
    assert math.isnan(search.count.estimate)
    assert search.count[1:] == (0, 1170)
    assert search.results().positive.sum() == 30
    assert len(search.next(5)) == 5


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda c: c.search(), "nothing to search from"),
        (lambda c: c.search(words=["zebra"]), "No document holds zebra"),
        (lambda c: c.search(words=[" "]), "A word is empty"),
        (lambda c: c.search(texts=["d1 d2 d3"]), "share no word.* goes to examples="),
        (lambda c: c.search(EXAMPLES, seed=-1), "^seed -1 is not valid"),
        (lambda c: c.search(EXAMPLES[0]), "a list of ids"),
        (lambda c: c.search([*EXAMPLES, "d-1"]), "no id 'd-1'"),
        (lambda c: c.search(EXAMPLES, negatives=EXAMPLES[:1]), "both as positive and as negative"),
        (lambda c: c.search(EXAMPLES).answer({EXAMPLES[0]: False}), "is an example"),
        (lambda c: c.search(EXAMPLES).answer({"d1": 0.3}), "neither yes nor no"),
        (lambda c: c.search(EXAMPLES).next(order="worst"), "order"),
        (lambda c: Collection(FRAME, "body"), "no column 'body'"),
        (lambda c: Collection(FRAME, max_term=9), "no setting.*mean 'max_terms'"),
        (lambda c: Collection(FRAME, max_terms=0), "^max_terms 0 is not valid"),
        (lambda c: Collection(FRAME, dictionary="absent"), "Give dictionary ipadic"),
        (lambda c: Collection(FRAME[:9]).search(FRAME.id[:9]), "is empty.* text_column"),
        (lambda c: Collection(FRAME.assign(id="x")).search(["x"]), "several different"),
    ],
)
def test_bad_input_is_named(documents, act, message):
    with pytest.raises(InputError, match=message) as raised:
        act(documents)
    assert "--" not in str(raised.value)


def test_examples_in_another_language_flag_nothing():
    sample = files("pulib") / "sample"
    articles, examples = (
        pd.read_json(sample / f"{name}.jsonl", lines=True) for name in ("articles", "examples")
    )
    english = articles[articles.text.map(str.isascii)]
    texts = examples.text[examples.topic == "天気"] + " in 2026"
    with pytest.warns(UserWarning, match="No documents like the examples"):
        search = Collection(english).search(texts=texts)
    assert not search.results().positive.any()
    assert search.count.low == 0
