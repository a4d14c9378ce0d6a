"""How many positives there are, from how the examples' scores lie among the corpus's."""

import numpy as np
from scipy.special import expit

from pulib.learn.estimate import Estimate


def estimate(edges: np.ndarray, corpus: np.ndarray, examples: np.ndarray) -> Estimate:
    """`corpus` counts the scores just above each edge. Positives follow a logistic curve."""
    spread = max(examples.std(), 1e-3)
    middles = np.linspace(examples.min() - spread, np.quantile(examples, 0.6), 60)[:, None, None]
    slopes = np.array([3, 4, 6, 9])[:, None] / spread
    curves = expit(slopes * (edges - middles)).reshape(-1, len(edges))
    counts = curves @ corpus + 1e-9
    fits = np.log(expit(slopes * (examples - middles)) + 1e-12).sum(axis=2).ravel()
    fits -= len(examples) * np.log(counts + 1)
    belief = np.exp(fits - fits.max())
    belief /= belief.sum()
    order = np.argsort(counts)
    low, middle, high = np.interp([0.05, 0.5, 0.95], belief[order].cumsum(), counts[order])
    probability = belief @ curves
    found, flagged = (np.cumsum(x[::-1])[::-1] for x in (probability * corpus, corpus))
    precision = np.where(flagged > 0, found / np.maximum(flagged, 1), 1)
    return Estimate(middle, low, high, edges, precision, found / max(found[0], 1e-9), probability)
