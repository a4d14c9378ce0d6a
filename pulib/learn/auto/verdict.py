"""What to tell the user about a topic: its threshold, or why nothing can be flagged."""

from dataclasses import replace

import numpy as np

from pulib.learn.auto.count import THRESHOLDS, Tally
from pulib.learn.estimate import Estimate
from pulib.learn.fit import TopicFit

_ADVISED_EXAMPLES = 20
_NEEDED_AUC = (0.6, 0.9)  # With very many examples, and with very few.
_STANDARD_ERRORS = 2.6  # By which the AUC must beat chance.
_HANDFUL = 5
_ZEROS = np.zeros_like(THRESHOLDS)
_NONE_FOUND = "No documents like the examples were found. The corpus may hold none of this topic."


def refusal(tally: Tally) -> str | None:
    """The quality gate: do held-out examples outscore the corpus by more than chance would?"""
    examples = tally.examples.sum()
    beaten = np.cumsum(tally.unlabeled) - tally.unlabeled / 2
    auc = tally.examples @ beaten / (examples * tally.unlabeled.sum())
    # Twice the variance of independent ranks, as two examples that are alike lift each other.
    needed = np.clip(0.5 + _STANDARD_ERRORS / np.sqrt(6 * examples), *_NEEDED_AUC)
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
    return TopicFit(np.inf, Estimate(0.0, 0.0, 0.0, THRESHOLDS, _ZEROS, _ZEROS, _ZEROS), reason)


def accepted(tally: Tally, warnings: tuple[str, ...]) -> TopicFit:
    estimate = tally.estimate()
    threshold = tally.best_threshold()
    highest = np.flatnonzero(tally.unlabeled)[-1]
    examples_beyond = tally.examples[highest + 1 :].sum()
    if estimate.positives >= _HANDFUL or examples_beyond <= tally.examples.sum() / 2:
        return TopicFit(threshold, estimate, warnings=warnings)
    # The model is sound all the same, and may find the topic in other documents.
    nothing = replace(estimate, positives=0.0, low=0.0, precision=_ZEROS, recall=_ZEROS)
    threshold = max(threshold, float(THRESHOLDS[highest + 1]))
    return TopicFit(threshold, nothing, warnings=(*warnings, _NONE_FOUND))
