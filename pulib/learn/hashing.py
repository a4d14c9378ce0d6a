"""Randomness that follows a document's content, so that no result depends on row order."""

import numpy as np
from scipy.sparse import csr_array


def content_keys(counts: csr_array, counted: np.ndarray | bool = True) -> np.ndarray:
    """A 64-bit hash of each row, over the `counted` terms. Copies have the same key."""
    # The odd factor keeps fractional counts apart and costs whole ones no bits.
    amounts = (counts.data * np.float64(65_537)).astype(np.uint64)
    whole = csr_array((amounts, counts.indices, counts.indptr), shape=counts.shape)
    return mix(whole @ (mix(np.arange(counts.shape[1], dtype=np.uint64)) * counted))


def uniform(keys: np.ndarray, seed: int) -> np.ndarray:
    """For each key a number in [0, 1), independent between seeds."""
    return (mix(keys ^ mix(np.array([seed], np.uint64))) >> np.uint64(11)) / 2.0**53


def is_among(keys: np.ndarray, ascending: np.ndarray) -> np.ndarray:
    """`np.isin`, without sorting the long list again for every block.

    >>> is_among(np.array([5, 1, 9]), np.array([1, 2, 5])).tolist()
    [True, True, False]
    """
    return np.searchsorted(ascending, keys, "left") < np.searchsorted(ascending, keys, "right")


def mix(values: np.ndarray) -> np.ndarray:
    """SplitMix64's output function. Stored models hold its results, so it never changes."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))
