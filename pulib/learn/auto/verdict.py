"""What to tell the user about a topic: its threshold, or why nothing can be flagged."""

import numpy as np

from pulib.learn.auto.count import THRESHOLDS, Tally
from pulib.learn.estimate import Estimate
from pulib.learn.fit import TopicFit

_ADVISED_EXAMPLES = 20
_LEAST_AUC = 0.6
_STANDARD_ERRORS = 3.3
_LEAST_FOUND = 3


def refusal(tally: Tally) -> str | None:
    """The quality gate. Give it first-round scores: the second round sharpens even chance."""
    examples, unlabeled = tally.examples.sum(), tally.unlabeled.sum()
    beaten = np.cumsum(tally.unlabeled) - tally.unlabeled / 2
    auc = tally.examples @ beaten / (examples * unlabeled)
    needed = max(_LEAST_AUC, 0.5 + _STANDARD_ERRORS / np.sqrt(12 * examples))
    if auc >= needed:
        return None
    return (
        f"The {examples} examples cannot be told from the rest of the corpus (cross-validated "
        f"AUC {auc:.2f}, where {needed:.2f} is needed), so nothing is flagged. "
        "Give more examples, or examples that have more in common."
    )


def advice(examples: int) -> tuple[str, ...]:
    if examples >= _ADVISED_EXAMPLES:
        return ()
    return (
        f"There are only {examples} distinct examples. With 30, more of the topic would be "
        "found, with fewer mistakes, and its estimated size would be surer.",
    )


def refused(reason: str) -> TopicFit:
    return TopicFit(np.inf, _nothing(high=0), reason)


def accepted(tally: Tally, warnings: tuple[str, ...]) -> TopicFit:
    estimate = tally.estimate()
    threshold = tally.best_threshold(estimate)
    return TopicFit(threshold, estimate, warnings=warnings)


def _nothing(high: float) -> Estimate:
    zeros = np.zeros_like(THRESHOLDS)
    return Estimate(0.0, 0.0, high, THRESHOLDS, zeros, zeros, zeros)
