"""The χ² of a term, as the paper's equation (2) defines it."""

import numpy as np

from pulib.learn.corpus import Corpus


def signed_chi2(
    a: np.ndarray, b: np.ndarray, total_a: float, total_b: float, documents: int
) -> np.ndarray:
    """χ² of terms that occur `a` times in P and `b` times in U; negative if rarer in P.

    >>> signed_chi2(np.array([3, 1]), np.array([1, 3]), 4, 4, documents=8).tolist()
    [2.0, -2.0]
    """
    # The products overflow 64-bit integers.
    a, b = a.astype(float), b.astype(float)
    c, d = total_a - a, total_b - b
    excess = a * d - c * b
    spread = (a + c) * (b + d) * (a + b) * (c + d)
    chi2 = np.divide(documents * excess**2, spread, out=np.zeros_like(a), where=spread > 0)
    return np.copysign(chi2, excess)


def strongest_terms(corpus: Corpus, topic: int) -> np.ndarray:
    """The terms that are over-represented in a topic's examples, highest χ² first."""
    terms = corpus.terms
    a = corpus.labelled.positive[:, topic].astype(float) @ corpus.labelled.counts
    total_b = terms.total_occurrences - a.sum()
    chi2 = signed_chi2(a, terms.occurrences - a, a.sum(), total_b, terms.documents)
    # A term of a single example can rank high, but is in no other document and so selects none.
    candidates = np.flatnonzero((chi2 > 0) & (terms.document_frequency > 1))
    return candidates[np.argsort(-chi2[candidates], kind="stable")]
