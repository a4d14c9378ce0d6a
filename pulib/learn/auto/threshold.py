"""The default threshold: that of the best F1 to be expected."""

import numpy as np

from pulib.learn.auto.posterior import Evidence

_EXAMPLES_FOR_A_FIND = 3  # The most that count toward the threshold.
_LEAST_CHANCE = 0.1  # If the topic is absent any threshold has an F1 of 0, so F1 alone would flag.
_HANDFUL = 5


def best_threshold(evidence: Evidence, plausible: np.ndarray) -> float:
    """F1 is averaged over the curves, so that the unlikely large counts do not pull it down.

    New documents hold the examples' kind too, so these count as well.
    """
    hits, examples = plausible * evidence.unread + evidence.yes, evidence.examples
    weights = np.minimum(_EXAMPLES_FOR_A_FIND * hits.sum(axis=1) / max(examples.sum(), 1), 1)
    found = (hits + weights[:, None] * examples).cumsum(axis=1)
    flagged = (evidence.population + weights[:, None] * examples).cumsum(axis=1)
    f1 = (found / np.maximum(flagged + found[:, -1:], 1e-12)).mean(axis=0)
    f1[1:][np.median(plausible, axis=0)[1:] < _LEAST_CHANCE] = -1
    below = (evidence.scores[:-1] + evidence.scores[1:]) / 2
    # Where no score falls between several thresholds, take the middle one.
    return float(np.median(below[f1[:-1] == f1[:-1].max()]))


def seems_absent(evidence: Evidence, plausible: np.ndarray) -> bool:
    """Is there next to nothing to find, and no document that scores like a typical example?"""
    count = np.median(plausible, axis=0) @ evidence.unread
    unmatched = evidence.examples[evidence.population.cumsum() == 0].sum()
    return count < _HANDFUL and unmatched > evidence.examples.sum() / 2 and not evidence.yes.any()
