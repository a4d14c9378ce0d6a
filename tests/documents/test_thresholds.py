from dataclasses import replace

import numpy as np
import pytest

from pulib.documents.thresholds import choose_thresholds
from pulib.learn.estimate import Estimate
from pulib.model.model import Model, Topic
from pulib.settings.commands import ThresholdSettings

PRECISION, RECALL = np.array([0.1, 0.6, 0.895, 0.899]), np.array([1, 0.9, 0.5, 0.1])
CLEAR = Estimate(np.arange(4.0), PRECISION, PRECISION[None], PRECISION, RECALL, np.array([0.1]))
VAGUE = replace(CLEAR, precision=PRECISION / 2)
ABSENT = replace(CLEAR, recall=0 * RECALL)


@pytest.mark.parametrize(
    ("estimate", "option", "threshold", "warns"),
    [
        (CLEAR, {}, 1.5, False),
        (CLEAR, {"min_recall": 0.8}, 1, False),
        (CLEAR, {"min_precision": 0.5}, 1, False),
        (CLEAR, {"min_precision": 0.95}, 2, True),
        (replace(CLEAR, precision=PRECISION + 0.1), {"min_precision": 0.99}, 2, False),
        (CLEAR, {"min_precision": 0.898}, 2, False),
        (VAGUE, {"min_precision": 0.8}, np.inf, True),
        (ABSENT, {"min_recall": 0.8}, 1.5, False),
    ],
)
def test_the_threshold_of_each_option(estimate, option, threshold, warns):
    model = Model("auto", None, None, None, [Topic("t", 1.5, None, estimate, None, ())], {})
    said = []
    (topic,) = choose_thresholds(model, None, ThresholdSettings(**option), said.append).topics
    assert (topic.threshold, bool(said)) == (threshold, warns)
