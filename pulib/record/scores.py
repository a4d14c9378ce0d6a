"""The result of `classify` and of `score`."""

from typing import Any

from pulib.record.base import RecordPart, Result
from pulib.record.quotes import Quote

Bounded = tuple[float, float, float]  # An estimate, and the ends of its 90% interval.
_ROUNDING = 0.001


class Histogram(RecordPart):
    edges: list[float]
    corpus: list[int]
    examples: list[int]


class GroupCounts(RecordPart):
    """Documents by the value of one kept column."""

    corpus: dict[str, int]
    flagged: dict[str, int]
    examples: dict[str, int]


class EstimatedQuality(RecordPart):
    precision: float
    recall: float
    f1: float
    precision_interval: tuple[float, float] | None = None  # Format 1 has no intervals.
    recall_interval: tuple[float, float] | None = None


class Curve(RecordPart):
    thresholds: list[float]
    precision: list[float]
    recall: list[float]
    f1: list[float]


class PeblRound(RecordPart):
    negatives: int
    added: int
    passes: int
    seconds: float


class AnswerCounts(RecordPart):
    """Of the scored documents, if the model has any answers."""

    yes: int
    no: int


class AuditResult(RecordPart):
    rows: int
    positives: int
    precision: Bounded | None
    recall: Bounded | None
    total: Bounded | None


class TopicResult(RecordPart):
    flagged: int  # Positive, but no example. Those answered yes count too.
    threshold: float | None
    refusal: str | None
    examples: int
    top_terms: dict[str, float]
    histogram: Histogram
    surest: list[Quote]
    borderline: list[Quote]
    kept: dict[str, GroupCounts]
    # Unless the training corpus itself was scored.
    scored_examples: int | None = None  # The scored documents that are examples.
    # From a method that estimates.
    estimated_positives: float | None = None  # Other than the examples; answered yes included.
    estimated_positives_interval: tuple[float, float] | None = None
    estimated: EstimatedQuality | None = None
    curve: Curve | None = None
    unread_positives: Bounded | None = None  # The positives that nobody has read.
    settled: bool | None = None  # Are more answers unlikely to change the result?
    # From a review.
    reviewed: AnswerCounts | None = None
    audit: AuditResult | None = None
    # From training.
    negatives: int | None = None
    rounds: list[PeblRound] | None = None
    odd_examples: list[Quote] | None = None
    embedding_weight: float | None = None  # From 0, where they were of no use, to 1.

    @property
    def total(self) -> Bounded | None:
        count, interval = self.estimated_positives, self.estimated_positives_interval
        return None if count is None or not interval or self.refusal else (count, *interval)

    @property
    def is_uncounted(self) -> bool:
        """Too few examples and answers for an estimate. Only the interval's ends are known."""
        return self.estimated_positives is None and self.estimated_positives_interval is not None

    @property
    def leads_with_range(self) -> bool:
        """Until an answer has trained, one number would claim too much."""
        answers = self.reviewed.yes + self.reviewed.no if self.reviewed else 0
        return not self.settled and answers <= (self.audit.rows if self.audit else 0)

    @property
    def contradicted(self) -> list[str]:
        """The estimates whose intervals have nothing in common with the audit's."""
        if not (self.audit and self.total):
            return []
        pairs = {"count": (self.total[1:], self.audit.total)}
        if quality := self.estimated:
            for name in ("precision", "recall"):
                interval = getattr(quality, f"{name}_interval") or (getattr(quality, name),) * 2
                pairs[name] = interval, getattr(self.audit, name)
        return [
            name
            for name, ((low, high), measured) in pairs.items()
            if measured and (measured[1] > high + _ROUNDING or measured[2] < low - _ROUNDING)
        ]


class TopicDrift(RecordPart):
    flagged_share: float
    training_flagged_share: float
    score_shift: float


class Drift(RecordPart):
    unknown_share: float
    training_unknown_share: float
    topics: dict[str, TopicDrift]


class ScoresResult(Result):
    method: str
    tokenizer: dict[str, Any]
    topics: dict[str, TopicResult]
    drift: Drift | None = None  # Unless the training corpus itself was scored.
    embedding_column: str | None = None  # Of the scored documents.
