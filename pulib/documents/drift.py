"""Compare newly scored documents with the training corpus: warn of a change, or refuse it."""

import math

from pulib.errors import QualityGateError, Warn
from pulib.model.model import Model
from pulib.model.statistics import ScoreStatistics
from pulib.record.scores import Drift, TopicDrift
from pulib.settings.commands import DriftSettings

_ENOUGH_DOCUMENTS = 10
_NOTABLE_UNKNOWN = 0.15
_NOTABLE_SHIFT = 0.2
_NOTABLE_CHANGE = 3.0
_PRIOR_DOCUMENTS = 3  # Added to both counts, so that a handful of finds is no large change.


def check_drift(
    model: Model, statistics: ScoreStatistics, limits: DriftSettings, warn: Warn
) -> Drift:
    before, now = model.training, statistics.profile()
    assert before is not None
    documents = statistics.census.documents
    # A few rows can look odd by chance, so then only a wholly wrong column is refused.
    slack = 0.999 if documents < _ENOUGH_DOCUMENTS else 0
    empty = statistics.census.empty / max(documents, 1)
    said = f"{empty:.0%} of the rows have no text. Check --text-column."
    _check(empty, math.inf, max(limits.max_empty, slack), "--max-empty", said, warn)
    said = (
        f"{now.unknown_share:.0%} of the words are unknown to the model, where about "
        f"{before.unknown_share:.0%} would be usual. Check --text-column and the language."
    )
    lost = (now.unknown_share - before.unknown_share) / max(1 - before.unknown_share, 1e-9)
    _check(lost, _NOTABLE_UNKNOWN, max(limits.max_unknown, slack), "--max-unknown", said, warn)
    return Drift(
        unknown_share=now.unknown_share,
        training_unknown_share=before.unknown_share,
        topics={
            topic.name: _topic_drift(model, statistics, number, limits, warn)
            for number, topic in enumerate(model.topics)
        },
    )


def _topic_drift(
    model: Model, statistics: ScoreStatistics, number: int, limits: DriftSettings, warn: Warn
) -> TopicDrift:
    assert model.training is not None
    topic, flagged = model.topics[number], statistics.topics[number].flagged
    scored = int(statistics.topics[number].histogram.sum())
    usual = model.training.share_above(number, topic.threshold)
    share = flagged / max(scored, 1)
    shift = statistics.profile().shift_from(model.training, number) if scored else 0.0
    # Chance alone stays under this distance 999 times in 1,000.
    if shift > 1.95 / math.sqrt(max(scored, 1)):
        said = f"{topic.name}: the scores have shifted by {shift:.2f} from the training corpus's."
        _check(shift, _NOTABLE_SHIFT, limits.max_score_shift, "--max-score-shift", said, warn)
    ratio = (flagged + _PRIOR_DOCUMENTS) / (usual * scored + _PRIOR_DOCUMENTS)
    said = (
        f"{topic.name}: {share:.2%} of the documents are flagged, against {usual:.2%} in training."
    )
    change = max(ratio, 1 / ratio)
    _check(change, _NOTABLE_CHANGE, limits.max_flagged_change, "--max-flagged-change", said, warn)
    return TopicDrift(flagged_share=share, training_flagged_share=usual, score_shift=shift)


def _check(
    value: float,
    notable: float,
    limit: float | None,
    option: str,
    said: str,
    warn: Warn,
) -> None:
    if limit is not None and value > limit:
        raise QualityGateError(f"Nothing is published. {said} To accept this, raise {option}.")
    if value > notable:
        warn(said)
