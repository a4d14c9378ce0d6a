"""The fitted model of `auto`."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from pulib.errors import InputError
from pulib.learn.auto.space import Features, Space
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
    repeat_keys: np.ndarray | None = None  # Labelled documents and near-copies. Not in format 1.

    def keys(self, counts: csr_array) -> np.ndarray:
        is_format_1 = self.repeat_keys is None
        return content_keys(counts) if is_format_1 else super().keys(counts)

    def score(self, counts: csr_array, embeddings: np.ndarray | None = None) -> np.ndarray:
        scores, new = self._recall(self.keys(counts))
        if embeddings is not None:
            self.check_embeddings(embeddings.shape[1])
            embeddings = embeddings[new]
        features = self.features(counts if new.all() else counts[new], embeddings)
        scores[new] = features @ self.weights + self.intercepts
        return scores.astype(float)

    def rescore(self, keys: np.ndarray, features: Features) -> np.ndarray:
        """`score`, for documents whose features were kept, with a column for every term."""
        scores, new = self._recall(keys)
        weights = np.zeros((features.width, scores.shape[1]), np.float32)
        weights[np.append(self.columns, np.arange(len(self.idf), len(weights)))] = self.weights
        scores[new] = (features @ weights + self.intercepts)[new]
        return scores.astype(float)

    def check_embeddings(self, length: int) -> None:
        if self.centre is not None and length not in (0, len(self.centre)):
            raise InputError(
                f"The model learned from embeddings of {len(self.centre):,} numbers, and these "
                f"have {length:,}. Fill the embedding column with the same model's vectors."
            )

    def _recall(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The stored scores, and which documents have none."""
        rows = np.searchsorted(self.seen_keys[:-1], keys)
        return self.seen_scores[rows], self.seen_keys[rows] != keys

    def parts(self, counts: csr_array) -> dict[str, np.ndarray]:
        return {}

    def term_weights(self, topic: int) -> np.ndarray:
        ends = np.cumsum([len(self.columns), self.axes.shape[1]])
        direct, thematic, _ = np.split(self.weights[:, topic], ends)
        weights = np.zeros_like(self.idf)
        weights[self.columns] = direct
        weights[self.columns[: len(self.axes)]] += self.axes @ thematic
        return weights
