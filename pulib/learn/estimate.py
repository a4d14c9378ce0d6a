"""What a method believes about its own result, with no labelled negatives to check it."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Estimate:
    """The positives among the unlabeled documents, and what each threshold would find of them."""

    positives: float
    low: float  # The ends of a 90% interval for `positives`.
    high: float
    thresholds: np.ndarray  # Ascending; a few hundred at most. The arrays below follow it.
    precision: np.ndarray  # Of flagging the unlabeled documents that score above the threshold.
    recall: np.ndarray
    probability: np.ndarray  # That a document with just this score is positive; never falls.

    @property
    def f1(self) -> np.ndarray:
        return 2 * self.precision * self.recall / np.maximum(self.precision + self.recall, 1e-12)

    def probability_of(self, scores: np.ndarray) -> np.ndarray:
        return np.interp(scores, self.thresholds, self.probability)

    def at(self, threshold: float) -> dict[str, float]:
        """The estimated precision, recall and F1 of one threshold."""
        curves = {"precision": self.precision, "recall": self.recall, "f1": self.f1}
        return {name: float(np.interp(threshold, self.thresholds, y)) for name, y in curves.items()}
