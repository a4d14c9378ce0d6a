import numpy as np
import pytest
from scipy.special import expit

from pulib.learn.estimate import Estimate, ScoreCounts

SCORES = np.array([-1.0, 0.0, 1.0])
UNREAD = ScoreCounts(SCORES, np.array([1000.0, 100.0, 50.0]))
SURE = Estimate.of(SCORES, np.tile([0.01, 0.5, 0.9], (100, 1)), UNREAD)


def test_the_figures_of_a_worked_case():
    # 45 of the top 50, and 10 of the next 20, are hits. The rest holds 40 + 10. And 5 are known.
    figures = SURE.figures(UNREAD, flagged=70, yes=5)
    assert figures.total.estimate == pytest.approx(110)
    assert figures.unread.estimate == pytest.approx(105)
    assert figures.precision.estimate == pytest.approx(60 / 75)
    assert figures.recall.estimate == pytest.approx(60 / 110)
    # The variance of the two binomials is 70 × 55/70 × 15/70 + 1080 × 50/1080 × 1030/1080.
    assert figures.total.high - figures.total.low == pytest.approx(3.29 * 59.5**0.5, rel=0.15)


def test_the_curves_pass_through_the_figures():
    figures = SURE.figures(UNREAD, flagged=150, yes=5)
    (precision,), (recall,) = SURE.curves(np.array([-0.5]), UNREAD, yes=5)
    assert precision == pytest.approx(figures.precision.estimate)
    assert recall == pytest.approx(figures.recall.estimate)


def test_once_all_is_read_nothing_is_in_doubt():
    figures = SURE.figures(ScoreCounts(np.empty(0), np.empty(0)), flagged=0, yes=23)
    assert figures[:] == ((23, 23, 23), (0, 0, 0), (1, 1, 1), (1, 1, 1))
    assert figures.settled


@pytest.mark.parametrize("positives", [0, 10, 100, 1500])
def test_a_new_batch_is_counted_by_its_own_scores(positives):
    rng, grid = np.random.default_rng(0), np.linspace(-2, 2, 81)

    def batch(positives, negatives):
        scores = np.append(rng.normal(0.3, 0.3, positives), rng.normal(-1, 0.3, negatives))
        return ScoreCounts(grid, np.histogram(scores, np.linspace(-2.025, 2.025, 82))[0] * 1.0)

    # Bayes' rule for these normals, with one positive to twenty negatives.
    log_odds = (1.3 * grid + 0.455) / 0.09 - np.log(20)
    plausible = expit(log_odds + rng.normal(0, 0.4, (200, 1)))
    trained, day = Estimate.of(grid, plausible, batch(1000, 20_000)), batch(positives, 2000)
    count = trained.among(day).figures(day, flagged=0, yes=0).total
    assert count.low <= positives <= count.high
    assert count.estimate == pytest.approx(positives, rel=0.2, abs=4)
