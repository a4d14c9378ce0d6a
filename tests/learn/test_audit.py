import numpy as np
import pytest
from scipy.stats import beta

from pulib.learn import audit as learned
from pulib.learn.audit import AuditSample


def measure(sample, flagged, documents):
    """As if the audit's answers were the only ones."""
    unread = flagged - sample.flagged.sum(), documents - len(sample.flagged)
    return learned.measure(sample, *unread, sample.positive.sum())


def audit(*strata):
    """Each stratum is its size, its answered rows, how many are positive, and if it is flagged."""
    rows = [
        (number, size, 1, row < positives, flagged)
        for number, (size, answered, positives, flagged) in enumerate(strata)
        for row in range(answered)
    ]
    return AuditSample.of(*map(np.array, zip(*rows, strict=True)))


def test_rows_weigh_by_their_chance_of_being_drawn():
    sample = audit(
        (100, 10, 9, True), (300, 10, 5, True), (600, 20, 2, False), (9000, 10, 0, False)
    )
    precision, recall, total = measure(sample, flagged=400, documents=10_000)
    assert precision.estimate == pytest.approx((90 + 150 + 2) / (400 - 6 + 2))
    assert total.estimate == pytest.approx(90 + 150 + 60)
    assert recall.estimate == pytest.approx(242 / 300)


def test_a_stratum_with_no_positives_may_still_hide_some():
    sample = audit((100, 100, 100, True), (1_000_000, 20, 0, False))
    _, recall, total = measure(sample, flagged=100, documents=1_000_100)
    assert (total.estimate, total.low) == (100, 100)
    assert total.high == pytest.approx(1e6 * beta.ppf(0.95, 0.5, 20), rel=0.08)
    assert recall.low < 0.01


def test_reading_everything_leaves_no_doubt():
    precision, recall, total = measure(audit((10, 10, 8, True), (30, 30, 2, False)), 10, 40)
    assert (precision, recall, total) == ((1,) * 3, (1,) * 3, (10,) * 3)


def test_what_the_sample_cannot_show_is_none():
    precision, recall, total = measure(audit((500, 20, 0, False)), flagged=0, documents=500)
    assert (precision, recall, total.estimate) == (None, None, 0)
    assert total.high > 20


def test_audits_are_averaged_by_their_rows():
    pooled = AuditSample.pool([audit((10**6, 30, 30, True)), audit((10**6, 10, 0, True))])
    assert measure(pooled, 10**6, 10**6).precision.estimate == pytest.approx(0.75, abs=1e-4)


def test_intervals_cover_the_truth_even_if_positives_hide_at_the_bottom():
    random, sizes, held = np.random.default_rng(0), np.array([200, 200, 800, 9000]), []
    for _ in range(200):
        positives = random.binomial(sizes, random.uniform(0, [1, 1, 0.5, 0.15]))
        seen = random.hypergeometric(positives, sizes - positives, 25)
        measured = measure(
            audit(*zip(sizes, [25] * 4, seen, [True, True, False, False], strict=True)), 400, 10_200
        )
        found = positives[:2].sum() + seen[2:].sum()
        truths = found / (350 + seen.sum()), found / positives.sum(), positives.sum()
        held.append([m.low <= truth <= m.high for m, truth in zip(measured, truths, strict=True)])
    assert np.mean(held, axis=0).min() >= 0.88
