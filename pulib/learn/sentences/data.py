"""Sentences as the learners see them, and their division into folds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.hashing import content_keys, uniform

FEWEST_DOCUMENTS = 2


@dataclass(frozen=True)
class Sentences:
    """Each document's sentences are neighbours here, in reading order."""

    counts: csr_array  # Sentences by vocabulary.
    lengths: np.ndarray  # In words, known or not.
    documents: np.ndarray  # The same number for the sentences of one document.

    def __len__(self) -> int:
        return len(self.documents)

    def take(self, chosen: np.ndarray) -> "Sentences":
        return Sentences(self.counts[chosen], self.lengths[chosen], self.documents[chosen])

    @property
    def first(self) -> np.ndarray:
        """Which sentences open a document."""
        return np.diff(self.documents, prepend=-1) != 0

    @property
    def holders(self) -> np.ndarray:
        """For each term, the number of sentences that hold it."""
        return np.bincount(self.counts.indices, minlength=self.counts.shape[1])

    def document_keys(self) -> np.ndarray:
        """For each sentence, a hash of its document's content. Copies have the same key."""
        first = self.first
        keys = content_keys(self.counts[:, self.holders > 0])
        return np.add.reduceat(keys, np.flatnonzero(first))[np.cumsum(first) - 1]


def can_fold(sentences: Sentences, role: np.ndarray, documents: int = FEWEST_DOCUMENTS) -> bool:
    """Whether so many different documents show the role, and so many its absence."""
    keys = sentences.document_keys()
    return all(len(np.unique(keys[side])) >= documents for side in (role, ~role))


def folds(sentences: Sentences, role: np.ndarray, count: int, seed: int) -> Iterator[np.ndarray]:
    """Which sentences each fold holds out. No document is divided.

    Documents are dealt like cards: those with only the role, then the mixed, then those without.
    So, given `can_fold`, what any fold leaves has sentences of both kinds.
    """
    keys, document = np.unique(sentences.document_keys(), return_inverse=True)
    kind = np.sign(np.bincount(document, role)) - np.sign(np.bincount(document, ~role))
    dealt = np.lexsort((uniform(keys, seed), kind)).argsort() % count
    return (dealt[document] == fold for fold in range(min(count, len(keys))))


def decide(vectors: csr_array | np.ndarray, plane: np.ndarray) -> np.ndarray:
    return vectors @ plane[:-1] + plane[-1]


def f_measure(role: np.ndarray, flagged: np.ndarray) -> float:
    """
    >>> f_measure(np.array([True, True, False]), np.array([True, False, True]))
    0.5
    """
    return float(2 * np.sum(role & flagged) / max(role.sum() + flagged.sum(), 1))
