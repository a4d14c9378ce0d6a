"""Precision, recall and the size of a topic, measured on a stratified random sample.

Nothing here trusts the model: scores only say which documents a row of the sample stands for.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

_SIMULATIONS = 4000
_TAIL = 0.05
_LEAST_EFFECTIVE_ROWS = 10
_FLAGGED_BANDS = np.array([1 / 3, 2 / 3])  # Where bands end, as shares of the flagged documents.
_OTHER_BANDS, _LEAST_BAND = np.array([1, 5]), 20  # And past those, as multiples of their number.


class Interval(NamedTuple):
    """An estimate and its 90% interval."""

    estimate: float
    low: float
    high: float


class Output(NamedTuple):
    """The documents that are measured, without the examples."""

    yes: int  # Answered so, in the audit or not. They are positive, and rightly.
    flagged: int  # Of the unread.
    unread: int


@dataclass(frozen=True)
class AuditSample:
    """Rows with an answer."""

    weights: np.ndarray  # How many other rows each stood for when it was drawn.
    positive: np.ndarray
    flagged: np.ndarray  # Does it score above the threshold now?
    ranks: np.ndarray  # How many unread documents score higher now.

    @staticmethod
    def pool(samples: Sequence["AuditSample"]) -> "AuditSample":
        """Each audit stands for the whole corpus, so they are averaged, by their rows."""
        rows = sum(len(each.weights) for each in samples)
        return AuditSample(
            np.concatenate([each.weights * len(each.weights) / rows for each in samples]),
            np.concatenate([each.positive for each in samples]),
            np.concatenate([each.flagged for each in samples]),
            np.concatenate([each.ranks for each in samples]),
        )


def weights_of(strata: np.ndarray, stratum_sizes: np.ndarray, copies: np.ndarray) -> np.ndarray:
    """For the rows of one audit. A stratum's answered rows stand in for its blank ones."""
    return copies * (stratum_sizes / np.bincount(strata, copies)[strata] - 1)


class Measurement(NamedTuple):
    precision: Interval | None  # None if nothing is positive in the output.
    recall: Interval | None  # None if no answer is yes.
    total: Interval


@dataclass(frozen=True)
class _Side:
    """The unread documents on one side of the threshold, and the rows that stand for them."""

    size: int
    weights: np.ndarray
    positive: np.ndarray
    uncovered: float  # How many of the documents no row stands for.

    @staticmethod
    def of(sample: AuditSample, rows: np.ndarray, edges: np.ndarray) -> "_Side":
        """`edges` cut the side into bands of rank, whose sizes are known.

        The model may have changed since the draw, and people may have read the best documents. So
        the rows of a band stand for no more documents than it has now, and often for fewer.
        """
        bands, sizes = np.searchsorted(edges[1:-1], sample.ranks[rows], "right"), np.diff(edges)
        drawn = np.bincount(bands, sample.weights[rows], len(sizes))
        weights = sample.weights[rows] * np.minimum(sizes / np.maximum(drawn, 1e-9), 1)[bands]
        size = round(edges[-1] - edges[0])
        return _Side(size, weights, sample.positive[rows], max(size - weights.sum(), 0))

    def count(self, seed: int) -> tuple[float, np.ndarray, np.ndarray]:
        """The positives, and simulations that bound them: a weighted Bayesian bootstrap.

        Like Jeffreys' interval, each end adds half a row that went the other way. It is as heavy
        as any row, or as all that is uncovered. So a stratum that shows no positives is still
        allowed as many as its few rows could have missed.
        """
        random = np.random.default_rng(seed)
        doubt = max(self.weights.max(initial=1), self.uncovered)
        doubt *= random.gamma(0.5, size=_SIMULATIONS)
        hits, misses = self.weights[self.positive], self.weights[~self.positive]
        yes, no = _resampled(hits, random), _resampled(misses, random)
        share = hits.sum() / self.weights.sum() if self.weights.any() else 0.5
        fewest = random.binomial(self.size, yes / (yes + no + doubt))
        return self.size * share, fewest, random.binomial(self.size, 1 - no / (yes + no + doubt))


def samples_the_flagged(sample: AuditSample, output: Output) -> bool:
    """Is the output's precision known as well as a few even rows would tell it?

    This is Kish's effective sample size, with all that is uncovered as one more row.
    """
    side = _sides(sample, output)[0]
    squares = side.weights @ side.weights + side.uncovered**2
    return bool((output.yes + output.flagged) ** 2 >= _LEAST_EFFECTIVE_ROWS * squares)


def measure(sample: AuditSample, output: Output) -> Measurement:
    above, below = _sides(sample, output)
    found, fewest, most = above.count(0)
    found, fewest, most = found + output.yes, fewest + output.yes, most + output.yes
    missed, fewest_missed, most_missed = below.count(1)
    total = _interval(found + missed, fewest + fewest_missed, most + most_missed)
    precision = recall = None
    if size := output.yes + output.flagged:
        precision = _interval(found / size, fewest / size, most / size)
    if output.yes:
        recall = _interval(
            found / total.estimate, fewest / (fewest + most_missed), most / (most + fewest_missed)
        )
    return Measurement(precision, recall, total)


def _sides(sample: AuditSample, output: Output) -> tuple[_Side, _Side]:
    _, flagged, unread = output
    above = np.array([0, *(flagged * _FLAGGED_BANDS), flagged])
    below = np.array([flagged, *(flagged + max(flagged, _LEAST_BAND) * _OTHER_BANDS), unread])
    return (
        _Side.of(sample, sample.flagged, above),
        _Side.of(sample, ~sample.flagged, np.minimum(below, unread)),
    )


def _resampled(weights: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Sums of the weights, each scaled by an exponential variate."""
    values, rows = np.unique(weights, return_counts=True)
    return random.gamma(rows, size=(_SIMULATIONS, len(rows))) @ values


def _interval(estimate: float, lows: np.ndarray, highs: np.ndarray) -> Interval:
    low, high = np.quantile(lows, _TAIL), np.quantile(highs, 1 - _TAIL)
    return Interval(float(estimate), float(min(low, estimate)), float(max(high, estimate)))
