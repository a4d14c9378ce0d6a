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
    alike = _alike(vectors[rows], vectors[rows])
    later = np.triu(alike, 1).any(axis=0)
    in_corpus = _alike(vectors, vectors[rows[later]])[labels == Label.UNLABELED].sum(axis=0)
    repeats = np.zeros(len(labels), bool)
    # If the corpus too has many near-copies of an example, that is how its topic looks.
    repeats[rows[later]] = in_corpus < np.maximum(alike[:, later].sum(axis=0) / 4, 2)
    return repeats


def _alike(left: csr_array, right: csr_array) -> np.ndarray:
    alike = np.zeros((left.shape[0], right.shape[0]), bool)
    for start in range(0, right.shape[0], _CHUNK):
        chunk = slice(start, start + _CHUNK)
        alike[:, chunk] = left @ right[chunk].T.toarray("C") > _NEAR_COPY
    return alike
