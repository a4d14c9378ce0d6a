"""The result of `evaluate`."""

from pulib.record.base import RecordPart, Result


class Rates(RecordPart):
    precision: float
    recall: float
    f: float


class MethodResult(Rates):
    mean_f: float
    examples: int
    negatives: float | None
    by_topic: dict[str, Rates]


class SweepPoint(Rates):
    value: int | float


class TopicSize(RecordPart):
    documents: int


class EvaluationResult(Result):
    protocol: str
    topics: dict[str, TopicSize]
    methods: dict[str, MethodResult]
    sweeps: dict[str, list[SweepPoint]]  # By the name of the setting that was varied.
