"""What every method returns."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.estimate import Estimate


class Scorer(Protocol):
    """Scores documents for all topics. A document's score depends on itself alone.

    A scorer is a dataclass of arrays, numbers and None, which is what a model file can hold.
    """

    def score(self, counts: csr_array, embeddings: np.ndarray | None = None) -> np.ndarray:
        """Documents by topics."""

    def parts(self, counts: csr_array) -> dict[str, np.ndarray]:
        """Further output columns by name, each documents by topics."""

    def term_weights(self, topic: int) -> np.ndarray:
        """How strongly each term of the vocabulary speaks for the topic."""

    def vectors(self, counts: csr_array) -> csr_array:
        """The document vectors to which `term_weights` apply."""


@dataclass(frozen=True)
class Round:
    """One round of PEBL's loop, for one topic."""

    negatives: int
    added: int
    passes: int
    seconds: float


@dataclass(frozen=True)
class TopicFit:
    threshold: float  # A document is positive if it scores above this. Infinite if none can be.
    estimate: Estimate | None = None
    refusal: str | None = None  # Why the quality gate lets nothing be flagged.
    warnings: tuple[str, ...] = ()
    negatives: int | None = None  # How many documents a paper's method took as negatives.
    rounds: tuple[Round, ...] = ()
    embedding_weight: float = 0  # From 0, where embeddings are of no use, to 1.

    def cautions(self) -> list[str]:
        """All that must be said where no answers can follow the fit."""
        only_ranks = np.isinf(self.threshold) and not self.refusal
        too_few = "With under 5 distinct examples, documents are ranked but none is flagged."
        return list(filter(None, [self.refusal, too_few if only_ranks else None, *self.warnings]))


@dataclass(frozen=True)
class Fit:
    scorer: Scorer
    topics: list[TopicFit]
