"""How a scored corpus looks as a whole, and how far it has moved from the training corpus."""

from dataclasses import dataclass

import numpy as np

from pulib.learn.estimate import ScoreCounts

# Bins 0.005 wide near zero and 0.5% wide far from it, so they suit scores of any scale.
_BINS_PER_UNIT, _REACH = 200, 8
EDGES = np.sinh(np.linspace(-_REACH, _REACH, 2 * _REACH * _BINS_PER_UNIT + 1))


def histogram(scores: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    return np.bincount(np.searchsorted(EDGES[1:-1], scores), weights, len(EDGES) - 1)


def score_counts(counts: np.ndarray) -> ScoreCounts:
    """A `histogram`, with each document at the middle of its bin."""
    filled = np.flatnonzero(counts)
    return ScoreCounts((EDGES[filled] + EDGES[filled + 1]) / 2, counts[filled].astype(float))


@dataclass(frozen=True)
class Profile:
    unknown_share: float  # Of the term occurrences.
    histograms: np.ndarray  # Topics by bins, of the documents whose score decides.

    def cumulative(self, topic: int) -> np.ndarray:
        """The share of scores below each of the `EDGES`."""
        counts = self.histograms[topic]
        return np.append(0, counts.cumsum()) / max(counts.sum(), 1)

    def share_above(self, topic: int, threshold: float) -> float:
        return float(1 - np.interp(threshold, EDGES, self.cumulative(topic)))

    def shift_from(self, other: "Profile", topic: int) -> float:
        """The Kolmogorov-Smirnov distance between the two distributions of scores."""
        return float(np.abs(self.cumulative(topic) - other.cumulative(topic)).max())
