import numpy as np
import pytest

from pulib.learn.auto.count import THRESHOLDS, Tally, histogram
from pulib.learn.auto.verdict import refusal


def drawn(positives, negatives, examples, seed=0):
    """A tally of normal scores, and the scores of its positives and of its negatives."""
    rng = np.random.default_rng(seed)
    hidden, known = rng.normal(0.3, 0.35, positives), rng.normal(0.3, 0.35, examples)
    rest = rng.normal(-1, 0.2, negatives)
    return Tally(histogram(np.append(hidden, rest)), histogram(known)), hidden, rest


def test_a_bin_holds_what_is_above_its_threshold_and_the_ends_hold_the_rest():
    bins = histogram(np.array([-99, THRESHOLDS[7], THRESHOLDS[7] + 1e-9, 99]))
    assert np.flatnonzero(bins).tolist() == [0, 6, 7, len(THRESHOLDS) - 1]


@pytest.mark.parametrize(("positives", "negatives"), [(100, 10_000), (4000, 6000), (30, 3_000_000)])
def test_the_count_is_near_the_truth_and_the_interval_holds_it(positives, negatives):
    estimate = drawn(positives, negatives, 30)[0].estimate()
    assert estimate.positives == pytest.approx(positives, rel=0.3)
    assert estimate.low < positives < estimate.high < 4 * estimate.low


@pytest.mark.parametrize("seed", range(5))
def test_the_threshold_is_nearly_the_best_and_its_estimates_are_near_the_truth(seed):
    tally, hidden, rest = drawn(500, 10_000, 30, seed)

    def f1(threshold):
        found = (hidden > threshold).sum()
        return 2 * found / (found + (rest > threshold).sum() + len(hidden))

    threshold = tally.best_threshold()
    assert f1(threshold) > max(map(f1, THRESHOLDS)) - 0.08
    recall = tally.estimate().at(threshold)["recall"]
    assert recall == pytest.approx((hidden > threshold).mean(), abs=0.15)


@pytest.mark.parametrize("seed", range(5))
def test_the_curves_are_monotone_shares_whatever_the_scores(seed):
    rng = np.random.default_rng(seed)
    estimate = Tally(*(histogram(rng.normal(size=size)) for size in (500, 9))).estimate()
    for rising in (estimate.probability, estimate.precision, estimate.recall[::-1]):
        assert (np.diff(rising) > -1e-12).all()
        assert 0 <= rising[0] <= rising[-1] <= 1
    assert estimate.low <= estimate.positives <= estimate.high <= 500


def test_answers_move_the_threshold_but_not_the_estimate():
    tally = drawn(500, 10_000, 30)[0]
    answers = histogram(np.full(5, 0.5)), histogram(np.full(45, 0.0))
    answered = Tally(tally.unlabeled, tally.examples, answers)
    assert answered.best_threshold() > 0 > tally.best_threshold()
    np.testing.assert_array_equal(answered.estimate().recall, tally.estimate().recall)


def test_the_gate_states_the_auc():
    # The examples beat half the corpus and tie with a quarter: 0.5 + 0.25 / 2.
    corpus = histogram(np.repeat([-1.0, -1.0, 0.0, 1.0], 100))
    assert "AUC 0.62" in refusal(Tally(corpus, histogram(np.zeros(30))))
    assert refusal(Tally(corpus, histogram(np.zeros(300)))) is None
