"""The fitted model of `auto`."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.auto.space import Space
from pulib.learn.hashing import content_keys


@dataclass(frozen=True)
class AutoScorer(Space):
    """The mean of the folds' models, for each topic.

    A document that trained them keeps the score from the fold that held it out. Otherwise the
    hidden positives, which trained as negatives, would be hidden again.
    """

    weights: np.ndarray  # Features by topics.
    intercepts: np.ndarray
    seen_keys: np.ndarray  # Ascending.
    seen_scores: np.ndarray  # Documents by topics.

    def score(self, counts: csr_array) -> np.ndarray:
        keys = content_keys(counts)
        rows = np.searchsorted(self.seen_keys[:-1], keys)
        scores, new = self.seen_scores[rows], self.seen_keys[rows] != keys
        features = self.features(counts if new.all() else counts[new])
        scores[new] = features @ self.weights + self.intercepts
        return scores.astype(float)

    def parts(self, counts: csr_array) -> dict[str, np.ndarray]:
        return {}

    def term_weights(self, topic: int) -> np.ndarray:
        direct, thematic = np.split(self.weights[:, topic], [len(self.columns)])
        weights = np.zeros_like(self.idf)
        weights[self.columns] = direct
        weights[self.columns[: len(self.axes)]] += self.axes @ thematic
        return weights
