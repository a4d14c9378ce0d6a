"""Near-copies among the examples.

Held out, one would look far too easy to find. And together, they would make their private words
look like a theme of the corpus.
"""

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.block import Label

_NEAR_COPY = 0.7  # A cosine.
_FEWEST_TERMS = 5  # Shorter documents are often alike by chance.
_CHUNK = 128


def near_copies(vectors: csr_array, labels: np.ndarray) -> np.ndarray:
    """The documents that, in every topic for which they have a label, repeat an earlier example."""
    repeats = np.column_stack([_repeats(vectors, topic) for topic in labels.T])
    return repeats.any(axis=1) & (repeats | (labels == Label.UNLABELED)).all(axis=1)


def _repeats(vectors: csr_array, labels: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero((labels == Label.EXAMPLE) & (np.diff(vectors.indptr) >= _FEWEST_TERMS))
    examples, repeats = vectors[rows], np.zeros(len(labels), bool)
    nearest = np.zeros(len(rows))  # The cosine with the closest earlier example.
    for chunk in _chunks(np.arange(len(rows))):
        earlier = np.arange(len(rows))[:, None] < chunk
        nearest[chunk] = (_cosines(examples, examples[chunk]) * earlier).max(axis=0)
    for chunk in _chunks(np.flatnonzero(nearest > _NEAR_COPY)):
        closer = _cosines(vectors, examples[chunk])[labels == Label.UNLABELED] >= nearest[chunk]
        # If several documents of the corpus are as close, that is how the topic looks.
        repeats[rows[chunk]] = closer.sum(axis=0) <= 1
    return repeats


def _chunks(rows: np.ndarray) -> list[np.ndarray]:
    return [rows[start : start + _CHUNK] for start in range(0, len(rows), _CHUNK)]


def _cosines(many: csr_array, few: csr_array) -> np.ndarray:
    return many @ few.T.toarray("C")
