"""The linear SVM, in memory: minimise ½(‖w‖² + b²) + C Σ max(0, 1 − y(w·x + b))².

A plane is one vector, the weights followed by the intercept. A sign y is +1 or −1.
"""

import numpy as np
from scipy.sparse import csr_array


def fit_svm(
    vectors: csr_array, signs: np.ndarray, cost: float, copies: np.ndarray | None = None
) -> np.ndarray:
    """The best plane, by liblinear. Each row counts `copies` times."""
    from sklearn.svm import LinearSVC  # Slow to import, and executors never need it.

    indices, indptr = (np.asarray(array, np.int32) for array in (vectors.indices, vectors.indptr))
    matrix = csr_array((vectors.data.astype(float), indices, indptr), shape=vectors.shape)
    # The dual solver is the faster one on short vectors, but may not converge on raw counts.
    dual = bool(cost * matrix.data.max(initial=0) ** 2 <= 1)
    svm = LinearSVC(C=cost, dual=dual, tol=1e-3 if dual else 1e-6, max_iter=5000, random_state=0)
    svm.fit(matrix, signs, sample_weight=copies)
    return np.append(svm.coef_, svm.intercept_)


def shortfalls(decisions: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """How far each document is inside the margin. One whose sign is 0 takes no part."""
    return np.maximum(1 - signs * decisions, 0, dtype=float) * (signs != 0)


def objective(plane: np.ndarray, squared_shortfall: float, cost: float) -> float:
    return float(np.square(plane).sum() / 2 + cost * squared_shortfall)
