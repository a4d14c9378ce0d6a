"""Choose each topic's threshold as the user asks."""

import numpy as np

from pulib.documents.scoring import top_thresholds
from pulib.errors import Warn
from pulib.learn.estimate import Estimate
from pulib.model.model import Model, Topic
from pulib.settings.commands import ThresholdSettings
from pulib.spark.dataset import Dataset

_NEARLY_SURE = 0.855  # A precision.
_SUREST = 0.99  # Of the best precision, where its curve has levelled off.


def choose_thresholds(
    model: Model, dataset: Dataset, settings: ThresholdSettings, warn: Warn
) -> Model:
    if settings.top:
        return model.with_thresholds(top_thresholds(dataset, model, settings.top))
    return model.with_thresholds(np.array([threshold_of(t, settings, warn) for t in model.topics]))


def threshold_of(topic: Topic, settings: ThresholdSettings, warn: Warn) -> float:
    estimate = topic.estimate
    if (settings.min_recall or settings.min_precision) and not (estimate or topic.refusal):
        warn(f"{topic.name}: there is no estimate yet to set a threshold by. --top needs none.")
    if not (estimate and estimate.recall.any()):  # Nothing was found, so there is no curve.
        return topic.threshold
    if settings.min_recall:
        enough = np.flatnonzero(estimate.recall >= settings.min_recall)
        return estimate.thresholds[enough.max(initial=0)]
    if settings.min_precision:
        return _precise(
            estimate, settings.min_precision, lambda said: warn(f"{topic.name}: {said}")
        )
    return topic.threshold


def _precise(estimate: Estimate, wanted: float, warn: Warn) -> float:
    best = estimate.precision.max()
    if wanted > best:
        flagged = "only the surest documents are" if best >= _NEARLY_SURE else "nothing is"
        warn(
            f"the best estimated precision is {best:.3f}, not {wanted}, so {flagged} flagged. "
            "Answers from `pulib review` may show it to be higher."
        )
        if best < _NEARLY_SURE:
            return np.inf
    return estimate.thresholds[np.argmax(estimate.precision >= min(wanted, _SUREST * best))]
