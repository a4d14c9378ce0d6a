"""The results of the sentence commands."""

from typing import Any

from pulib.record.base import RecordPart, Result
from pulib.record.quotes import Quote


class ValidatedQuality(RecordPart):
    precision: float
    recall: float
    f1: float
    auc: float


class TrainedRole(RecordPart):
    sentences: int
    threshold: float
    clue_count: int | None
    cross_validated: ValidatedQuality
    clue_words: dict[str, dict[str, float]]  # By ranking, then by word.


class TrainResult(Result):
    method: str
    tokenizer: dict[str, Any]
    roles: dict[str, TrainedRole]
    left_out: list[str]


class ExtractedRole(RecordPart):
    flagged: int
    documents: int
    threshold: float | dict[str, float]  # By model, if each language had its own.
    surest: list[Quote]


class ExtractResult(Result):
    method: str
    tokenizer: dict[str, Any]
    roles: dict[str, ExtractedRole]


class ExperimentRow(RecordPart):
    train_share: float
    learner: str
    clues: str
    n: int | None
    leak: bool
    f1: float
    deviation: float
    ratio: float | None
    draws: int


class ExperimentResult(Result):
    role: str
    results: list[ExperimentRow]
