"""`embedding_column=`, on documents too short for their words to tell their kind."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score

from pulib import Collection
from pulib.errors import InputError
from tests.corpora import as_texts, telling_vectors, topical_counts

COUNTS, KINDS = topical_counts(documents=1500, topics=8, terms=1000, length=9)
FRAME = pd.DataFrame({"text": as_texts(COUNTS), "vector": list(telling_vectors(KINDS))})
TRUTH = pd.Series(KINDS == 0)
EXAMPLES = TRUTH.index[TRUTH][:30].tolist()


def found(frame, column="vector", **given):
    search = Collection(frame, embedding_column=column).search(**given or {"examples": EXAMPLES})
    return search.results().set_index("id").sort_index()


def f1(results, rows=slice(None)):
    results = results.loc[rows].query("not example")
    return f1_score(TRUTH[results.index], results.positive)


@pytest.fixture(scope="module")
def by_words():
    return found(FRAME, None)


@pytest.fixture(scope="module")
def by_both():
    return found(FRAME)


def test_vectors_find_what_the_words_cannot(by_words, by_both):
    assert f1(by_words) < 0.6
    assert f1(by_both) > 0.85


@pytest.mark.parametrize("size", [2, 30])
@pytest.mark.parametrize("kind", ["noise", "constant", "of something else"])
def test_useless_vectors_change_no_score(kind, size):
    rng = np.random.default_rng(0)
    vectors = {
        "noise": rng.standard_normal((len(FRAME), 64)),
        "constant": np.ones((len(FRAME), 8)),
        "of something else": telling_vectors(rng.permutation(KINDS)),
    }[kind]
    frame = FRAME.assign(vector=list(vectors))
    with_them, without = (found(frame, c, examples=EXAMPLES[:size]) for c in ("vector", None))
    np.testing.assert_allclose(with_them.score, without.score, atol=1e-5)


def test_rows_with_no_vector_are_found_by_their_words(by_words):
    lacking = FRAME.index % 3 == 0
    results = found(FRAME.assign(vector=FRAME.vector.mask(lacking)))
    assert f1(results, lacking) > f1(by_words, lacking) - 0.05
    assert f1(results, ~lacking) > f1(by_words, ~lacking) + 0.08


def test_examples_given_as_text_take_the_vectors_of_their_rows(by_both):
    results = found(FRAME, texts=FRAME.text[EXAMPLES].str.upper())
    np.testing.assert_allclose(results.score, by_both.score, atol=1e-5)


def test_neither_the_rows_order_nor_the_vectors_scale_matters(by_both):
    frame = FRAME.assign(id=FRAME.index, vector=FRAME.vector * 1024).sample(frac=1, random_state=0)
    np.testing.assert_allclose(found(pa.table(frame)).score, by_both.score, atol=1e-4)


def test_answers_give_weight_to_vectors_in_a_search_from_one_example():
    def precision(column):
        search = Collection(FRAME, embedding_column=column).search(EXAMPLES[:1])
        for _ in range(3):
            search.answer(TRUTH[search.next(20).id].to_dict())
        results = search.results()
        return average_precision_score(TRUTH[results.id], results.score)

    assert precision("vector") > precision(None) + 0.2


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (FRAME.drop(columns="vector"), "has no column 'vector'"),
        (FRAME.assign(vector=None), "No document of the corpus has a vector"),
        (FRAME.assign(vector=FRAME.vector.drop(EXAMPLES[4:])), "Only 4 of the 30 examples"),
        (FRAME.assign(vector=[[1, 2], *FRAME.vector[1:]]), "document 0 has 2 numbers, .* have 24"),
        (FRAME.assign(vector=["a", *FRAME.vector[1:]]), "must hold lists of numbers"),
    ],
)
def test_what_cannot_be_used_is_refused_with_the_cause(frame, cause):
    with pytest.raises(InputError, match=cause):
        found(frame)


def test_vectors_that_know_the_topic_far_less_well_than_the_words_do_not_count():
    counts, kinds = topical_counts(documents=1000, topics=12, terms=1000, length=60)
    vectors = telling_vectors(kinds, noise=3)
    assert (
        roc_auc_score(kinds == 0, vectors @ (vectors[kinds == 0] - vectors.mean(0)).mean(0)) > 0.7
    )
    frame = pd.DataFrame({"text": as_texts(counts), "vector": list(vectors)})
    examples = np.flatnonzero(kinds == 0)[:30]
    with_them, without = (found(frame, column, examples=examples) for column in ("vector", None))
    np.testing.assert_allclose(with_them.score, without.score, atol=1e-5)
