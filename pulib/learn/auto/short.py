"""Examples that are far shorter than the corpus's documents, such as titles or leads.

Against whole documents, a model learns to tell short from long and finds nothing.
"""

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.auto.roles import Roles

_SHORT = 0.4  # Of the median length in the corpus.
_FEW = 0.15  # If more of the corpus is as short, short may be how the topic looks.
_WHOLE_ONES = 20  # With this many yes answers, there are whole documents to learn from.

WARNING = (
    "The examples are much shorter than the corpus's documents, so they say little of the "
    "count. Whole documents make better examples."
)


def are_short(counts: csr_array, roles: Roles) -> bool:
    if not (roles.examples.any() and roles.unlabeled.any()) or roles.yes.sum() >= _WHOLE_ONES:
        return False
    lengths = counts.sum(axis=1)
    typical, corpus = np.median(lengths[roles.examples > 0]), lengths[roles.unlabeled > 0]
    return bool(typical < min(_SHORT * np.median(corpus), np.quantile(corpus, _FEW)))


def thinned(counts: csr_array, roles: Roles, seed: int) -> csr_array:
    """Each document cut to about the examples' length, by keeping words at random."""
    lengths = counts.sum(axis=1)
    shares = np.minimum(np.median(lengths[roles.examples > 0]) / np.maximum(lengths, 1e-9), 1)
    chances = np.repeat(np.where(roles.examples > 0, 1, shares), np.diff(counts.indptr))
    kept = counts.copy()
    kept.data = np.random.default_rng(seed).binomial(np.ceil(kept.data).astype(int), chances)
    kept.eliminate_zeros()
    return kept
