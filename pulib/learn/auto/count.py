"""How many positives there are, from where the examples' scores lie among the corpus's.

The chance that an unlabeled document is positive is taken to be a logistic curve of its score.
Examples are a random draw of the positives, so at each score their number follows that curve
times the number of unlabeled documents. That gives each candidate curve a likelihood.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from pulib.learn.estimate import Estimate

# Even steps of score, not quantiles, so that a topic of one in a million still spans many bins.
THRESHOLDS = np.linspace(-2, 2.5, 451)
_CENTRES = THRESHOLDS + (THRESHOLDS[1] - THRESHOLDS[0]) / 2

# Every model aims at ±1, so the curves of real topics are alike: means and deviations.
_MIDPOINT_PRIOR = (-0.1, 0.3)
_LOG_SLOPE_PRIOR = (2.1, 0.25)
_PURITY = 0.9  # Even the highest scores hold some look-alikes.
_STRAY_EXAMPLES = 0.02  # The share that may be off topic, and so score anywhere.
_MODEL_ERROR = 0.15  # Of the count's logarithm: what more examples would not remove.
_NINETY_PERCENT = 1.645

_MIDPOINTS, _LOG_SLOPES = (
    grid.ravel() for grid in np.meshgrid(np.linspace(-1.2, 1.6, 71), np.linspace(1.3, 3.3, 11))
)


def histogram(scores: np.ndarray, copies: np.ndarray | None = None) -> np.ndarray:
    """How many scores lie above each of `THRESHOLDS` but not above the next."""
    return np.bincount(np.searchsorted(THRESHOLDS[1:], scores), copies, len(THRESHOLDS))


@dataclass(frozen=True)
class Tally:
    """Two histograms of held-out scores."""

    unlabeled: np.ndarray
    examples: np.ndarray

    def estimate(self) -> Estimate:
        curves = expit(np.exp(_LOG_SLOPES)[:, None] * (_CENTRES - _MIDPOINTS[:, None]))
        belief = self._belief(curves)
        probability = _PURITY * belief @ curves
        logs = np.log(_PURITY * curves @ self.unlabeled + 1e-9)
        middle = belief @ logs
        count = np.exp(middle)
        variance = belief @ (logs - middle) ** 2 + _MODEL_ERROR**2 + 1 / (1 + count)
        factor = np.exp(_NINETY_PERCENT * np.sqrt(variance))
        high = min(count * factor, self.unlabeled.sum())
        precision, recall = _curves(probability * self.unlabeled, self.unlabeled)
        return Estimate(count, count / factor, high, THRESHOLDS, precision, recall, probability)

    def best_threshold(self, estimate: Estimate) -> float:
        """For the best F1. New documents hold the examples' kind too, so these count as well."""
        examples = self.examples * min(1, 3 * estimate.positives / max(self.examples.sum(), 1))
        found = _above(estimate.probability * self.unlabeled + examples)
        flagged = _above(self.unlabeled + examples)
        f1 = found / (flagged + found[0])
        # Where no score falls between several thresholds, take the middle one.
        return float(np.median(THRESHOLDS[f1 == f1.max()]))

    def _belief(self, curves: np.ndarray) -> np.ndarray:
        """The posterior probability of each curve."""
        shapes = curves / (curves @ self.unlabeled + 1)[:, None]
        stray = _STRAY_EXAMPLES / (self.unlabeled.sum() + 1)
        odds = self.examples.sum() * (shapes + stray) / (1 + _STRAY_EXAMPLES)
        logs = np.log(shapes + stray) @ self.examples - np.log1p(odds) @ (
            self.examples + self.unlabeled
        )
        logs += _log_normal(_MIDPOINTS, *_MIDPOINT_PRIOR)
        logs += _log_normal(_LOG_SLOPES, *_LOG_SLOPE_PRIOR)
        belief = np.exp(logs - logs.max())
        return belief / belief.sum()


def _curves(positives: np.ndarray, documents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Precision and recall at each threshold. Past the highest score, precision stays level."""
    found = _above(positives)
    precision = np.maximum.accumulate(found / np.maximum(_above(documents), 1e-12))
    return precision, found / max(found[0], 1e-12)


def _above(bins: np.ndarray) -> np.ndarray:
    return np.cumsum(bins[::-1])[::-1]


def _log_normal(values: np.ndarray, mean: float, deviation: float) -> np.ndarray:
    return -(((values - mean) / deviation) ** 2) / 2
