import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import beta

from pulib.learn.audit import AuditSample, Output, measure, samples_the_flagged, weights_of
from pulib.learn.audit_plan import Plan
from pulib.model.drift import EDGES, histogram


def audit(*strata):
    """Each stratum is its size, its answered rows, how many are positive, and if it is flagged.

    The best come first, and their rows are spread evenly over the unread ones.
    """
    rows, higher = [], 0
    for number, (size, answered, positives, flagged) in enumerate(strata):
        for row in range(answered):
            rank = higher + (size - answered) * (row + 0.5) / answered
            rows.append((number, size, 1, row < positives, flagged, rank))
        higher += size - answered
    number, size, copies, *rest = map(np.array, zip(*rows, strict=True))
    return AuditSample(weights_of(number, size, copies), *rest)


def test_rows_weigh_by_their_chance_and_answers_stand():
    sample = audit(
        (110, 10, 9, True), (210, 10, 5, True), (1520, 20, 2, False), (9010, 10, 0, False)
    )
    precision, recall, total = measure(sample, Output(yes=16, flagged=300, unread=10_800))
    assert precision.estimate == pytest.approx((16 + 90 + 100) / 316)
    assert total.estimate == pytest.approx(16 + 90 + 100 + 150)
    assert recall.estimate == pytest.approx(206 / 356)


def test_a_stratum_with_no_positives_may_still_hide_some():
    sample = audit((100, 100, 100, True), (1_000_020, 20, 0, False))
    _, recall, total = measure(sample, Output(100, 0, 1_000_000))
    assert (total.estimate, total.low) == (100, 100)
    assert total.high == pytest.approx(1e6 * beta.ppf(0.95, 0.5, 20), rel=0.08)
    assert recall.low < 0.01


def test_with_every_document_answered_the_output_is_wholly_right():
    sample, output = audit((40, 40, 15, True), (20, 20, 2, False)), Output(17, 0, 0)
    assert samples_the_flagged(sample, output)
    assert measure(sample, output) == ((1,) * 3, (1,) * 3, (17,) * 3)


def test_what_the_sample_cannot_show_is_none():
    precision, recall, total = measure(audit((500, 20, 0, False)), Output(0, 0, 480))
    assert (precision, recall, total.estimate) == (None, None, 0)
    assert total.high > 20


def test_audits_are_averaged_by_their_rows():
    pooled = AuditSample.pool([audit((10**6, 30, 30, True)), audit((10**6, 12, 0, True))])
    measured = measure(pooled, Output(30, 10**6, 10**6))
    assert measured.precision.estimate == pytest.approx(30 / 42, abs=1e-3)


def test_an_audit_does_not_speak_for_newly_flagged_documents_that_it_missed():
    sample = audit((135, 35, 34, True), (50_000, 65, 0, False))
    assert samples_the_flagged(sample, Output(34, 100, 50_035))
    assert not samples_the_flagged(sample, Output(34, 250, 50_035))


def retrained(seed, change, read_best):
    """Audit one ranking, and measure another that flags a part of the topic that was missed."""
    random = np.random.default_rng(seed)
    merit = random.normal(size=10_000)
    hidden = random.random(10_000) < change
    truth = random.random(10_000) < np.where(hidden, 0.4, expit(4 * (merit - 1.9)))
    rows = np.arange(10_000)
    picks = Plan.of(EDGES, histogram(merit), 1.9, 100, seed).draw(merit, rows, rows * 0).picks()
    drawn, *places = map(np.array, zip(*picks, strict=True))
    scores = merit + random.normal(0, 0.2, 10_000)
    scores[hidden] = random.normal(2.3, 0.3, hidden.sum())
    read = np.isin(rows, [*drawn, *np.argsort(-scores)[:read_best]])
    flagged, higher = scores > 1.9, np.searchsorted(np.sort(-scores[~read]), -scores[drawn])
    sample = AuditSample(weights_of(*places), truth[drawn], flagged[drawn], higher)
    output = Output((truth & read).sum(), (flagged & ~read).sum(), (~read).sum())
    positive = np.where(read, truth, flagged)
    return sample, output, (truth[positive].mean(), positive[truth].mean(), truth.sum())


@pytest.mark.parametrize(
    ("change", "read_best", "least_stated"),
    [(0, 0, 0.95), (0.01, 0, 0.3), (0.03, 0, 0), (0, 200, 0.95)],
)
def test_stated_intervals_hold_after_retraining(change, read_best, least_stated):
    cases = [retrained(seed, change, read_best) for seed in range(100)]
    stated = [case for case in cases if samples_the_flagged(*case[:2])]
    wrong = [
        [not m.low <= truth <= m.high for m, truth in zip(measure(*case), truths, strict=True)]
        for *case, truths in stated
    ]
    assert len(stated) >= 100 * least_stated
    assert np.max(np.sum(wrong, axis=0)) <= 0.1 * len(stated) + 2
