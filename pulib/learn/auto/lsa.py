"""Latent semantic analysis: the directions in which the documents differ most."""

import numpy as np
from scipy.sparse import csr_array

_RANK = 128


def latent_axes(vectors: csr_array, seed: int) -> np.ndarray:
    """Terms by axes, by randomised subspace iteration."""
    rank = max(1, min(_RANK, vectors.shape[0] // 6, vectors.shape[1]))
    basis = np.random.default_rng(seed).standard_normal((vectors.shape[0], rank), np.float32)
    for _ in range(3):
        basis = vectors @ _orthonormal(vectors.T @ basis)
    return _orthonormal(vectors.T @ basis)


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    values, rotation = np.linalg.eigh((columns.T @ columns).astype(float))
    kept = values > 1e-7 * values.max(initial=0)
    return columns @ (rotation[:, kept] / np.sqrt(values[kept])).astype(np.float32)
