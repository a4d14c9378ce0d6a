import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, hstack
from sklearn.base import clone
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from pulib import PUClassifier, TextVectorizer
from pulib.errors import InputError
from pulib.estimators.labels import read_labels
from tests.corpora import as_texts, label_first, topical_counts

COUNTS, TOPICS = topical_counts(documents=900, topics=8)
Y = label_first(TOPICS, [0], 30)[:, 0]
TRUTH = TOPICS == 0

AUTO_FAILURES = {
    "check_classifiers_train": "predict aims at the best F1, so it does not cut at probability 0.5",
    "check_decision_proba_consistency": "the check passes negative counts, despite the tag",
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@parametrize_with_checks(
    [PUClassifier(), PUClassifier("hard-soft")],
    expected_failed_checks=lambda model: AUTO_FAILURES if model.method == "auto" else {},
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.fixture(scope="module")
def model():
    return PUClassifier().fit(COUNTS, Y)


def test_it_finds_the_positives_and_their_share(model):
    assert f1_score(TRUTH, model.predict(COUNTS)) > 0.95
    low, high = model.prior_interval_
    assert low < TRUTH[Y == 0].mean() < high
    assert model.prior_ == pytest.approx(TRUTH[Y == 0].mean(), rel=0.2)


def test_every_route_gives_the_same_answer(model):
    found = model.predict(COUNTS)
    np.testing.assert_array_equal(found, PUClassifier().fit_predict(COUNTS.toarray(), Y))
    np.testing.assert_array_equal(found, model.decision_function(COUNTS) > 0)


def test_probabilities_follow_the_scores_and_the_truth(model):
    probabilities = model.predict_proba(COUNTS)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert (np.diff(probabilities[model.decision_function(COUNTS).argsort(), 1]) >= 0).all()
    assert np.mean((probabilities[:, 1] - TRUTH) ** 2) < 0.02


def test_a_pipeline_survives_clone_and_pickle():
    texts = as_texts(COUNTS)
    pipeline = clone(make_pipeline(TextVectorizer(), PUClassifier())).fit(texts, Y)
    assert f1_score(TRUTH, pickle.loads(pickle.dumps(pipeline)).predict(texts)) > 0.95


def test_where_the_gate_refuses_it_warns_and_predicts_zero():
    with pytest.warns(UserWarning, match="cannot be told"):
        model = PUClassifier().fit(COUNTS, np.random.default_rng(0).permutation(Y))
    assert not model.predict(COUNTS).any()
    assert np.isfinite(model.decision_function(COUNTS)).all()
    assert np.isnan(model.prior_)
    assert model.prior_interval_ == (0, 1)


def test_the_papers_methods_offer_no_probability_and_keep_no_old_prior():
    model = PUClassifier().fit(COUNTS, Y).set_params(method="hard").fit(COUNTS, Y)
    assert not hasattr(model, "predict_proba")
    assert not hasattr(model, "prior_")


def test_labels_of_one_class_are_refused():
    with pytest.raises(InputError, match="y must mark examples with 1"):
        PUClassifier().fit(COUNTS, np.zeros_like(Y))


@pytest.mark.parametrize(
    ("example", "unlabeled", "predicted"),
    [
        ("positive", "unlabeled", "unlabeled"),
        ("comets", "unknown", "unknown"),
        ("Positive", "rest", "rest"),
        ("comets", float("nan"), ""),
        (1, None, 0),
        (1.0, np.nan, 0),
        (True, None, False),
        (1, -1, -1),
        (2, 1, 1),
    ],
)
def test_labels_mean_what_they_say(model, example, unlabeled, predicted):
    y = [example if label else unlabeled for label in Y]
    for given in (y, pd.Series(y), pd.Series(y).convert_dtypes()):
        labels, classes = read_labels(given)
        assert (labels.tolist(), classes.tolist()) == (Y.tolist(), [predicted, example])
    named = PUClassifier().fit(COUNTS, y)
    assert ((named.predict(COUNTS) == example) == model.predict(COUNTS)).all()


def test_two_names_that_say_nothing_are_read_in_order_with_a_warning():
    with pytest.warns(UserWarning, match="'dog' is taken to mark the examples"):
        assert read_labels(["dog", "cat"])[0].tolist() == [1, 0]


@pytest.mark.parametrize(
    "names", [(1, 0, -1), (1, None, -1), ("positive", "unlabeled", "negative")]
)
def test_a_third_label_marks_known_negatives(names):
    assert read_labels(list(names))[0].tolist() == [1, 0, -1]


def test_known_negatives_are_out_of_the_prior():
    y = np.where(TOPICS > 4, -1, Y)
    model = PUClassifier().fit(COUNTS, y)
    assert set(model.predict(COUNTS)) == {0, 1}
    assert model.prior_ == pytest.approx(TRUTH[y == 0].mean(), rel=0.25)


def test_a_parameter_that_does_not_apply_is_refused():
    with pytest.raises(InputError, match=r"^cost does not apply to the method auto"):
        clone(PUClassifier(cost=2)).fit(COUNTS, Y)


def test_pebl_warns_if_it_takes_most_of_a_corpus_without_the_topic():
    rows = np.append(np.flatnonzero(Y), np.flatnonzero(~TRUTH)[:40])
    with pytest.warns(UserWarning, match="takes most of the corpus for the topic"):
        model = PUClassifier("pebl", strong_terms=200).fit(COUNTS[rows], Y[rows])
    assert model.predict(COUNTS[rows[30:]]).mean() > 0.5


def test_the_seed_changes_the_folds():
    counts, truth = topical_counts()
    y = label_first(truth, [0], 30)[:, 0]
    one, same, other = (
        PUClassifier(random_state=seed).fit(counts, y).score_samples(counts) for seed in (1, 1, 2)
    )
    assert one.tolist() == same.tolist() != other.tolist()


def test_a_footer_that_only_the_examples_have_changes_nothing():
    stamped = hstack([COUNTS, csr_array(Y[:, None].repeat(3, axis=1))], format="csr")
    clean, found = (PUClassifier().fit_predict(counts, Y) for counts in (COUNTS, stamped))
    np.testing.assert_array_equal(found, clean)


def test_with_under_five_examples_it_warns_and_only_ranks():
    with pytest.warns(UserWarning, match="ranked but none is flagged"):
        model = PUClassifier().fit(COUNTS, label_first(TOPICS, [0], 3)[:, 0])
    assert not model.predict(COUNTS).any()
    assert TRUTH[np.argsort(-model.decision_function(COUNTS))[:30]].mean() > 0.9
