"""Precision, recall and the size of a topic, measured on a stratified random sample.

Nothing here trusts the model: its scores only decided how densely each stratum was sampled.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

_SIMULATIONS = 4000
_TAIL = 0.05


class Interval(NamedTuple):
    """An estimate and its 90% interval."""

    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class AuditSample:
    """Rows with an answer."""

    weights: np.ndarray  # How many unread rows each stands for.
    copies: np.ndarray
    positive: np.ndarray
    flagged: np.ndarray

    @staticmethod
    def of(
        strata: np.ndarray,
        stratum_sizes: np.ndarray,
        copies: np.ndarray,
        positive: np.ndarray,
        flagged: np.ndarray,
    ) -> "AuditSample":
        """One audit. A stratum's answered rows stand in for its blank ones."""
        answered = np.bincount(strata, copies)[strata]
        return AuditSample(copies * (stratum_sizes / answered - 1), copies, positive, flagged)

    @staticmethod
    def pool(samples: Sequence["AuditSample"]) -> "AuditSample":
        """Each audit stands for the whole corpus, so they are averaged, by their rows."""
        rows = sum(len(each.weights) for each in samples)
        return AuditSample(
            np.concatenate([each.weights * len(each.weights) / rows for each in samples]),
            np.concatenate([each.copies for each in samples]),
            np.concatenate([each.positive for each in samples]),
            np.concatenate([each.flagged for each in samples]),
        )


class Measurement(NamedTuple):
    precision: Interval | None  # None if no row of the sample is flagged.
    recall: Interval | None  # None if none is positive.
    total: Interval


class _Count(NamedTuple):
    """The positives on one side of the threshold, and simulations that bound them."""

    estimate: float
    fewest: np.ndarray
    most: np.ndarray


def measure(sample: AuditSample, flagged: int, unread: int, yes: int) -> Measurement:
    """For an output of `yes` documents that were answered so, and `flagged` of the `unread`."""
    guessed = _count(sample, sample.flagged, flagged, np.random.default_rng(0))
    missed = _count(sample, ~sample.flagged, unread - flagged, np.random.default_rng(1))
    found, size = (
        _Count(guessed.estimate + yes, guessed.fewest + yes, guessed.most + yes),
        flagged + yes,
    )
    total = _interval(
        found.estimate + missed.estimate, found.fewest + missed.fewest, found.most + missed.most
    )
    precision = recall = None
    if size and (sample.flagged.any() or not flagged):
        precision = _interval(found.estimate / size, found.fewest / size, found.most / size)
    if yes:
        recall = _interval(
            found.estimate / total.estimate,
            found.fewest / (found.fewest + missed.most),
            found.most / (found.most + missed.fewest),
        )
    return Measurement(precision, recall, total)


def _count(
    sample: AuditSample, side: np.ndarray, unread: int, random: np.random.Generator
) -> _Count:
    """A weighted Bayesian bootstrap.

    Like Jeffreys' interval, each end adds half a row, as heavy as any, that went the other way. So
    a stratum that shows no positives is still allowed as many as its few rows could have missed.
    """
    # The least weight keeps the shares defined where a whole stratum was read.
    weights, positive = np.maximum(sample.weights[side], 1e-9), sample.positive[side]
    heaviest = max(weights.max(initial=1), unread - weights.sum())
    doubt = heaviest * random.gamma(0.5, size=_SIMULATIONS)
    yes, no = (_resampled(weights[rows], random) for rows in (positive, ~positive))
    share = np.average(positive, weights=weights) if len(weights) else 0.5
    return _Count(
        unread * share,
        random.binomial(unread, yes / (yes + no + doubt)),
        random.binomial(unread, 1 - no / (yes + no + doubt)),
    )


def _resampled(weights: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Sums of the weights, each scaled by an exponential variate."""
    values, rows = np.unique(weights, return_counts=True)
    return random.gamma(rows, size=(_SIMULATIONS, len(rows))) @ values


def _interval(estimate: float, lows: np.ndarray, highs: np.ndarray) -> Interval:
    low, high = np.quantile(lows, _TAIL), np.quantile(highs, 1 - _TAIL)
    return Interval(float(estimate), float(min(low, estimate)), float(max(high, estimate)))
