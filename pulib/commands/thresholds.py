"""Choose each topic's threshold as the user asks."""

import numpy as np

from pulib.errors import Warn
from pulib.model.model import Model, Topic
from pulib.settings.commands import ThresholdSettings
from pulib.spark.dataset import Dataset
from pulib.spark.scoring import top_thresholds


def choose_thresholds(
    model: Model, dataset: Dataset, settings: ThresholdSettings, warn: Warn
) -> Model:
    if settings.top:
        return model.with_thresholds(top_thresholds(dataset, model, settings.top))
    return model.with_thresholds(np.array([_threshold(t, settings, warn) for t in model.topics]))


def _threshold(topic: Topic, settings: ThresholdSettings, warn: Warn) -> float:
    estimate = topic.estimate
    if topic.refusal or estimate is None:
        return topic.threshold
    if settings.min_recall:
        enough = np.flatnonzero(estimate.recall >= settings.min_recall)
        return estimate.thresholds[enough.max(initial=0)]
    if settings.min_precision:
        enough = np.flatnonzero(estimate.precision >= settings.min_precision)
        if len(enough):
            return estimate.thresholds[enough[0]]
        warn(
            f"{topic.name}: no threshold reaches a precision of {settings.min_precision}, "
            f"so nothing is flagged. The best estimate is {estimate.precision.max():.2f}."
        )
        return np.inf
    return topic.threshold
