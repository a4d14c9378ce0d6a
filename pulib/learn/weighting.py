"""Term counts to the vectors that the classifiers see."""

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.corpus import TermStatistics


def inverse_document_frequency(terms: TermStatistics) -> np.ndarray:
    """Smoothed, as in scikit-learn."""
    return (1 + np.log((1 + terms.documents) / (1 + terms.document_frequency))).astype(np.float32)


def weigh(counts: csr_array, idf: np.ndarray | None) -> csr_array:
    """Sublinear TF-IDF at unit length, or the plain counts if there is no `idf`."""
    values = counts.data.astype(np.float32)
    if idf is not None:
        values = np.minimum(values, 1) + np.log(np.maximum(values, 1))
        values *= idf.take(counts.indices)
        lengths = np.diff(counts.indptr)
        filled = lengths > 0
        norms = np.sqrt(np.add.reduceat(values * values, counts.indptr[:-1][filled]))
        values /= np.repeat(np.maximum(norms, np.finfo(np.float32).tiny), lengths[filled])
    return csr_array((values, counts.indices, counts.indptr), shape=counts.shape)
