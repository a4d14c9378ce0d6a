"""The fitted model of `auto`."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.auto.lsa import unit_rows
from pulib.learn.hashing import content_keys
from pulib.learn.weighting import weigh


@dataclass(frozen=True)
class AutoScorer:
    """A document that was trained on keeps the score that it got while it was held out."""

    idf: np.ndarray
    terms: np.ndarray
    axes: np.ndarray
    weights: np.ndarray
    intercepts: np.ndarray
    seen_keys: np.ndarray  # Ascending.
    seen_scores: np.ndarray

    def score(self, counts: csr_array) -> np.ndarray:
        latent = unit_rows(self.vectors(counts)[:, self.terms] @ self.axes)
        scores = latent @ self.weights + self.intercepts
        keys = content_keys(counts)
        rows = np.searchsorted(self.seen_keys[:-1], keys)
        return np.where((self.seen_keys[rows] == keys)[:, None], self.seen_scores[rows], scores)

    def parts(self, counts: csr_array) -> dict[str, np.ndarray]:
        return {}

    def term_weights(self, topic: int) -> np.ndarray:
        weights = np.zeros_like(self.idf)
        weights[self.terms] = self.axes @ self.weights[:, topic]
        return weights

    def vectors(self, counts: csr_array) -> csr_array:
        return weigh(counts, self.idf)
