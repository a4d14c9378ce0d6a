"""Near-copies, such as one wire story in many papers.

Apart, they would train against each other, and a held-out one would look far too easy to find.
"""

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from pulib.learn.hashing import uniform

_NEAR_COPY = 0.8  # A cosine.
_FEWEST_TERMS = 5  # Shorter documents are often alike by chance.
_BANDS = 6


def copy_groups(vectors: csr_array, idf: np.ndarray) -> np.ndarray:
    """A number for each document, which its near-copies share. The vectors have unit length."""
    rows = np.flatnonzero(np.diff(vectors.indptr) >= _FEWEST_TERMS)
    left, right = rows[_likely_pairs(vectors[rows], idf)]
    alike = vectors[left].multiply(vectors[right]).sum(axis=1) > _NEAR_COPY
    links = coo_array((alike[alike], (left[alike], right[alike])), shape=(vectors.shape[0],) * 2)
    return connected_components(links, directed=False)[1]


def _likely_pairs(vectors: csr_array, idf: np.ndarray) -> np.ndarray:
    """MinHash: those that agree on two terms, each drawn by a lottery that favours rare ones."""
    terms, size = np.arange(len(idf), dtype=np.uint64), vectors.shape[0]

    def winners(seed: int) -> np.ndarray:
        tickets = -np.log1p(-uniform(terms, seed)) / np.maximum(idf, 1e-9)
        drawn = tickets.astype(np.float32).take(vectors.indices)
        return np.minimum.reduceat(drawn, vectors.indptr[:-1]).view(np.uint32).astype(np.int64)

    pairs = []
    for band in range(_BANDS):
        buckets = winners(2 * band) << 32 | winners(2 * band + 1)
        order = np.argsort(buckets, kind="stable")
        same = np.flatnonzero(np.diff(buckets[order]) == 0)
        pairs.append(order[same] * size + order[same + 1])
    return np.array(np.divmod(np.unique(np.concatenate(pairs)), max(size, 1)))
