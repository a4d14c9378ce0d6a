"""What each document of the sample is to one topic."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from pulib.errors import InputError
from pulib.learn.block import Label

FEWEST_EXAMPLES = 5
_NEAR_COPY = 0.7  # A cosine.
_FEWEST_TERMS = 5  # Shorter documents are often alike by chance.
_CHUNK = 128


@dataclass(frozen=True)
class Roles:
    """Masks over the sample. A near-copy of an example has no role."""

    examples: np.ndarray  # The positives that are taken to be a random draw of the topic.
    positive: np.ndarray
    negative: np.ndarray
    unlabeled: np.ndarray

    @staticmethod
    def of(labels: np.ndarray, vectors: csr_array) -> "Roles":
        positive, unlabeled = labels > Label.UNLABELED, labels == Label.UNLABELED
        examples = labels == Label.EXAMPLE
        if examples.sum() < FEWEST_EXAMPLES:
            examples = positive
        copies = _near_copies(vectors, examples, unlabeled)
        if (distinct := (examples & ~copies).sum()) < FEWEST_EXAMPLES:
            raise InputError(
                f"Too few distinct examples: {distinct}, not counting copies and near-copies. "
                f"Give at least {FEWEST_EXAMPLES}, and 30 if you can."
            )
        return Roles(examples & ~copies, positive & ~copies, labels == Label.NEGATIVE, unlabeled)


def _near_copies(vectors: csr_array, examples: np.ndarray, unlabeled: np.ndarray) -> np.ndarray:
    """The examples that repeat an earlier one. Held out, they would look far too easy to find.

    If the corpus too has many near-copies of an example, that is how its topic looks.
    """
    rows = np.flatnonzero(examples & (np.diff(vectors.indptr) >= _FEWEST_TERMS))
    copies = np.zeros_like(examples)
    if not len(rows):
        return copies
    alike = _alike(vectors[rows], vectors[rows])
    repeats = np.triu(alike, 1).any(axis=0)
    if repeats.any():
        in_corpus = _alike(vectors, vectors[rows[repeats]])[unlabeled].sum(axis=0)
        copies[rows[repeats]] = in_corpus < np.maximum(alike[:, repeats].sum(axis=0) / 4, 2)
    return copies


def _alike(left: csr_array, right: csr_array) -> np.ndarray:
    starts = range(0, right.shape[0], _CHUNK)
    return np.hstack([left @ right[i : i + _CHUNK].T.toarray("C") > _NEAR_COPY for i in starts])
