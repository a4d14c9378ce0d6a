"""Linear decision functions, and the scorer of the paper's methods."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.weighting import weigh

PARTS = ("d_hard", "d_soft")


@dataclass(frozen=True)
class Hyperplanes:
    """The paper's f(x) = aᵀx + b, for each topic."""

    weights: np.ndarray  # Terms by topics.
    intercepts: np.ndarray

    @staticmethod
    def of(planes: Sequence[np.ndarray], dtype: type = np.float32) -> "Hyperplanes":
        """From one vector for each topic: its weights, then its intercept."""
        columns: np.ndarray = np.stack(planes, axis=1).astype(dtype)
        return Hyperplanes(columns[:-1], columns[-1])

    def decide(self, vectors: csr_array) -> np.ndarray:
        return vectors @ self.weights + self.intercepts


@dataclass(frozen=True)
class LinearScorer:
    """One SVM's decision value, or the sum of Hard's and Soft's."""

    idf: np.ndarray | None
    weights: np.ndarray  # SVMs by terms by topics.
    intercepts: np.ndarray  # SVMs by topics.

    @staticmethod
    def of(idf: np.ndarray | None, *svms: Hyperplanes) -> "LinearScorer":
        weights = np.stack([svm.weights for svm in svms])
        return LinearScorer(idf, weights, np.stack([svm.intercepts for svm in svms]))

    def score(self, counts: csr_array, embeddings: np.ndarray | None = None) -> np.ndarray:
        return np.sum(self._decide(counts), axis=0, dtype=float)

    def parts(self, counts: csr_array) -> dict[str, np.ndarray]:
        if len(self.weights) == 1:
            return {}
        return dict(zip(PARTS, self._decide(counts), strict=True))

    def term_weights(self, topic: int) -> np.ndarray:
        return self.weights[:, :, topic].sum(axis=0)

    def vectors(self, counts: csr_array) -> csr_array:
        return weigh(counts, self.idf)

    def _decide(self, counts: csr_array) -> list[np.ndarray]:
        vectors = self.vectors(counts)
        svms = map(Hyperplanes, self.weights, self.intercepts)
        return [svm.decide(vectors) for svm in svms]
