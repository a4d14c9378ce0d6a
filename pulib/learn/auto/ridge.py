"""Weighted ridge regression onto ±1, for many weightings of the same documents at once."""

from dataclasses import dataclass

import numpy as np

from pulib.learn.auto.space import Features


@dataclass(frozen=True)
class Ridges:
    """One column for each problem."""

    weights: np.ndarray
    intercepts: np.ndarray
    scores: np.ndarray  # Of the training documents.


def fit_ridges(features: Features, pros: np.ndarray, cons: np.ndarray, steps: int) -> Ridges:
    """Minimise ‖w‖² + Σ pro·(f − 1)² + con·(f + 1)², where f = w·x + b, by conjugate gradients.

    `pros` and `cons` are documents by problems. All problems share each sweep of the matrix.
    """
    masses, pulls = (pros + cons).astype(np.float32), (pros - cons).astype(np.float32)
    shares = _divide(masses, masses.sum(axis=0))
    intercepts = _divide(pulls.sum(axis=0), masses.sum(axis=0))
    scores = np.tile(intercepts, (len(masses), 1))
    residual = features.weighted_sums(pulls - masses * scores)
    weights, direction, size = np.zeros_like(residual), residual.copy(), _dot(residual, residual)
    for _ in range(steps):
        change = features @ direction
        # Centring keeps the intercept at its best, and takes out the steepest curvature.
        offset = _dot(shares, change)
        change -= offset
        curvature = features.weighted_sums(masses * change) + direction
        step = _divide(size, _dot(direction, curvature))
        weights += step * direction
        intercepts -= step * offset
        scores += step * change
        residual -= step * curvature
        size, earlier = _dot(residual, residual), size
        direction = residual + _divide(size, earlier) * direction
    return Ridges(weights, intercepts, scores)


def _dot(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", left, right)


def _divide(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """A problem that is solved already, or has no documents, gives 0 / 0: take that as 0."""
    return top / np.maximum(bottom, 1e-20)
