"""How many positives there are, from where the examples' scores lie among the corpus's.

The chance that an unlabeled document is positive is taken to be a logistic curve of its score.
Examples are a random draw of the positives, so at each score their number follows that curve
times the number of unlabeled documents. That gives each candidate curve a likelihood.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from pulib.learn.estimate import Estimate

# Even steps of score, not quantiles, so that a topic of one in a million still spans many bins.
THRESHOLDS = np.linspace(-2, 2.5, 451)

# Every model aims at ±1, so the curves of real topics are alike: a mean and a deviation.
_MIDPOINT_PRIOR = (-0.1, 0.3)
_LOG_SLOPE_PRIOR = (2.1, 0.25)
PURITY = 0.9  # Even the highest scores hold some look-alikes.
_STRAYS = 0.02  # The share of labels that may be wrong, and so score anywhere.
_MODEL_ERROR = 0.22  # Of the count's logarithm: what more examples would not remove.
_NINETY_PERCENT = 1.645  # Standard deviations.
_EXAMPLES_FOR_A_FIND = 3  # The most that count toward the threshold.


def histogram(scores: np.ndarray, copies: np.ndarray | None = None) -> np.ndarray:
    """How many scores lie above each of `THRESHOLDS` but not above the next."""
    return np.bincount(np.searchsorted(THRESHOLDS[1:], scores), copies, len(THRESHOLDS))


@dataclass(frozen=True)
class Tally:
    """Histograms of held-out scores."""

    unlabeled: np.ndarray
    examples: np.ndarray
    # What a review found positive, and negative. Picked by score, they are no draw of the topic
    # and stay out of the estimate, but they show where the topic gives out.
    answers: tuple[np.ndarray, np.ndarray] | None = None

    def estimate(self) -> Estimate:
        curves, belief = PURITY * _candidates()[0], _normalised(self._log_posterior())
        probability = belief @ curves
        found = _above(probability * self.unlabeled)
        # Past the highest score there is nothing to flag, and precision stays level.
        precision = np.maximum.accumulate(found / np.maximum(_above(self.unlabeled), 1e-12))
        count, low, high = _interval(curves @ self.unlabeled, belief)
        high = min(high, float(self.unlabeled.sum()))
        return Estimate(count, low, high, THRESHOLDS, precision, found / found[0], probability)

    def likeness(self) -> np.ndarray:
        """For each bin, the chance that a document is positive or a look-alike, by all labels."""
        curves, logs = _candidates()[0], self._log_posterior()
        if self.answers:
            chances = PURITY * curves + _STRAYS
            logs += np.log(chances) @ self.answers[0] + np.log1p(-chances) @ self.answers[1]
        return _normalised(logs) @ curves

    def best_threshold(self) -> float:
        """For the best F1. New documents hold the examples' kind too, so these count as well."""
        hidden = PURITY * self.likeness() * self.unlabeled
        weight = min(1, _EXAMPLES_FOR_A_FIND * hidden.sum() / max(self.examples.sum(), 1))
        found = _above(hidden + weight * self.examples)
        f1 = found / (_above(self.unlabeled + weight * self.examples) + found[0])
        # Where no score falls between several thresholds, take the middle one.
        return float(np.median(THRESHOLDS[f1 == f1.max()]))

    def _log_posterior(self) -> np.ndarray:
        curves, log_prior = _candidates()
        # For each curve and bin: the share of the examples that one unlabeled document stands for.
        shares = curves / (curves @ self.unlabeled + 1)[:, None]
        shares = (1 - _STRAYS) * shares + _STRAYS / self.unlabeled.sum()
        # Whether a document of that bin is an example is then a coin toss with these odds.
        odds = self.examples.sum() * shares
        tosses = self.examples + self.unlabeled
        return log_prior + np.log(shares) @ self.examples - np.log1p(odds) @ tosses


@cache
def _candidates() -> tuple[np.ndarray, np.ndarray]:
    """Logistic curves over the bins, and the logarithm of each one's prior."""
    grid = np.meshgrid(np.linspace(-1.2, 1.6, 71), np.linspace(1.3, 3.3, 11))
    midpoints, log_slopes = (axis.ravel() for axis in grid)
    centres = THRESHOLDS + (THRESHOLDS[1] - THRESHOLDS[0]) / 2
    curves = 1 / (1 + np.exp(np.exp(log_slopes)[:, None] * (midpoints[:, None] - centres)))
    priors = ((midpoints, *_MIDPOINT_PRIOR), (log_slopes, *_LOG_SLOPE_PRIOR))
    return curves, -np.sum([((x - mean) / spread) ** 2 for x, mean, spread in priors], axis=0) / 2


def _interval(counts: np.ndarray, belief: np.ndarray) -> tuple[float, float, float]:
    """The middle of the curves' counts and its 90% interval, taking them as log-normal."""
    logs = np.log(counts)
    middle = belief @ logs
    count = float(np.exp(middle))
    variance = belief @ (logs - middle) ** 2 + _MODEL_ERROR**2 + 1 / (1 + count)
    factor = float(np.exp(_NINETY_PERCENT * np.sqrt(variance)))
    return count, count / factor, count * factor


def _normalised(logs: np.ndarray) -> np.ndarray:
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()


def _above(bins: np.ndarray) -> np.ndarray:
    return np.cumsum(bins[::-1])[::-1]
