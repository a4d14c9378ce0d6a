"""A topic's count, precision and recall, from the `histogram` of its unread documents' scores."""

import numpy as np

from pulib.learn.estimate import Estimate, Figures, unknown_figures
from pulib.model.drift import score_counts
from pulib.model.model import Topic


def estimate_for(topic: Topic, unread: np.ndarray, trained_on: bool) -> Estimate | None:
    """`trained_on` says whether the documents are the training corpus itself."""
    if topic.refusal or not topic.estimate:
        return None
    return topic.estimate if trained_on else topic.estimate.among(score_counts(unread))


def figures_of(estimate: Estimate | None, unread: np.ndarray, flagged: int, yes: int) -> Figures:
    """For a result that flags the best `flagged` of the unread, and `yes` known hits."""
    if estimate is None:
        return unknown_figures(round(unread.sum()), yes)
    return estimate.figures(score_counts(unread), flagged, yes)
