from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest

from pulib.documents.drift import check_drift
from pulib.errors import QualityGateError
from pulib.model.drift import Profile, histogram
from pulib.model.model import Model, Topic
from pulib.model.statistics import ScoreStatistics
from pulib.settings.commands import DriftSettings


def scores(flagged):
    return histogram(np.repeat([1.0, -1.0], [flagged, 600 - flagged]))


@pytest.mark.parametrize(
    ("option", "limit", "refused"),
    [
        ("max_empty", 0.39, True), ("max_empty", 0.41, False),
        ("max_unknown", 0.29, True), ("max_unknown", 0.31, False),
        ("max_score_shift", 0.14, True), ("max_score_shift", 0.16, False),
        ("max_flagged_change", 3.9, True), ("max_flagged_change", 4.1, False),
    ],
)  # fmt: skip
def test_each_limit_refuses_just_past_its_value(option, limit, refused):
    """400 of 1,000 rows are empty, 30% of the words are new, and 117 are flagged where 27 were."""
    topic = Topic("t", 0.0, None, None, None, ())
    model = Model("hard", None, None, None, [topic], {}, Profile(0.0, np.array([scores(27)])))
    none = ScoreStatistics.nothing(model, kept=0)
    day = replace(
        none,
        census=replace(none.census, documents=1000, empty=400),
        occurrences=100,
        known_occurrences=70,
        topics=[replace(none.topics[0], flagged=117, histogram=scores(117))],
    )
    raises = pytest.raises(QualityGateError, match=f"raise --{option.replace('_', '-')}")
    with raises if refused else nullcontext():
        check_drift(model, day, DriftSettings(**{option: limit}), print)
