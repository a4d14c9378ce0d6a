"""What run.json says of the scored documents. The summary and the report draw on this alone."""

from typing import Any

import numpy as np

from pulib.errors import Warn
from pulib.learn.estimate import Estimate, Figures, ScoreCounts
from pulib.model.drift import EDGES, score_counts
from pulib.model.figures import estimate_for, figures_of
from pulib.model.groups import Groups
from pulib.model.model import Model
from pulib.model.predictions import Predictor
from pulib.model.statistics import ScoreStatistics
from pulib.record.quotes import quotes
from pulib.record.scores import (
    AnswerCounts,
    Curve,
    EstimatedQuality,
    GroupCounts,
    Histogram,
    ScoresResult,
    TopicResult,
)
from pulib.runs.counts import census_counts
from pulib.spark.dataset import Dataset

_TOP_TERMS = 30
_BINS = 40
_LEAST_GROUP, _LONGEST_GROUP = 5, 60  # Documents on average, and characters.
_CURVE_POINTS = 60


def describe_scores(
    model: Model, statistics: ScoreStatistics, scored: Dataset, warn: Warn, trained_on: bool
) -> ScoresResult:
    """`trained_on` says whether the scored documents are the training corpus itself."""
    predictor, kept, embedding_column = Predictor(model), scored.kept, scored.embedding_column
    return ScoresResult(
        embedding_column=embedding_column,
        method=model.method,
        tokenizer=model.tokenizer_spec.to_json(),
        counts=census_counts(statistics.census, warn, embedding_column),
        topics={
            topic.name: _topic(predictor, statistics, number, kept, trained_on)
            for number, topic in enumerate(model.topics)
        },
    )


def _topic(
    predictor: Predictor,
    statistics: ScoreStatistics,
    number: int,
    kept: list[str],
    trained_on: bool,
) -> TopicResult:
    topic, counted = predictor.model.topics[number], statistics.topics[number]
    weights = predictor.word_weights[number]
    heaviest = np.flatnonzero(weights > 0)
    heaviest = heaviest[np.argsort(-weights[heaviest], kind="stable")[:_TOP_TERMS]]
    terms = predictor.model.vocabulary.take(heaviest).to_pylist()
    groups = zip(
        kept, statistics.groups, counted.flagged_groups, counted.example_groups, strict=True
    )
    record = TopicResult(
        flagged=counted.flagged + counted.yes,
        threshold=topic.stated_threshold,
        refusal=topic.refusal,
        examples=len(topic.known.examples),
        reviewed=AnswerCounts(yes=counted.yes, no=counted.no) if topic.known.answers else None,
        top_terms=dict(zip(terms, _rounded(weights[heaviest]), strict=True)),
        histogram=_histogram(statistics, number, topic.example_scores, topic.stated_threshold),
        surest=quotes(counted.surest),
        borderline=quotes(counted.borderline),
        kept={name: _groups(*each) for name, *each in groups if _repeats(each[0])},
    )
    if not trained_on:
        record.scored_examples = counted.examples
    estimate = estimate_for(topic, counted.histogram, trained_on)
    figures = figures_of(estimate, counted.histogram, counted.flagged, counted.yes)
    if estimate:
        _add_figures(record, figures)
        record.curve = _curve(estimate, score_counts(counted.histogram), counted.yes, record)
    elif predictor.model.is_uncounted(topic):
        record.estimated_positives, record.estimated_positives_interval = None, figures.total[1:]
    return record


def _add_figures(record: TopicResult, figures: Figures) -> None:
    count, low, high = (round(each, 1) for each in figures.total)
    record.estimated_positives, record.estimated_positives_interval = count, (low, high)
    unread, low, high = (round(each, 1) for each in figures.unread)
    record.unread_positives, record.settled = (unread, low, high), figures.settled
    precision, recall = figures.precision, figures.recall
    record.estimated = None
    if precision and recall:
        record.estimated = EstimatedQuality(
            precision=precision.estimate,
            recall=recall.estimate,
            f1=_f1(precision.estimate, recall.estimate),
            precision_interval=(precision.low, precision.high),
            recall_interval=(recall.low, recall.high),
        )


def _curve(estimate: Estimate, unread: ScoreCounts, yes: int, record: TopicResult) -> Curve:
    """Over the span of the histogram, and through the run's own threshold."""
    edges, own = record.histogram.edges, [] if record.threshold is None else [record.threshold]
    thresholds = np.union1d(np.linspace(edges[0], edges[-1], _CURVE_POINTS), own)
    precision, recall = estimate.curves(thresholds, unread, yes)
    return Curve(
        thresholds=_rounded(thresholds),
        precision=_rounded(precision),
        recall=_rounded(recall),
        f1=_rounded(_f1(precision, recall)),
    )


def _f1(precision: Any, recall: Any) -> Any:
    return 2 * precision * recall / np.maximum(precision + recall, 1e-12)


def _histogram(
    statistics: ScoreStatistics, topic: int, examples: np.ndarray, threshold: float | None
) -> Histogram:
    counts = statistics.topics[topic].histogram
    filled = np.flatnonzero(counts)
    span = np.concatenate([EDGES[filled], EDGES[filled + 1], examples, [threshold or 0.0]])
    edges = np.linspace(span.min(), span.max() + 1e-9, _BINS + 1)
    below = np.interp(edges, EDGES, np.append(0, counts.cumsum())).round().astype(int)
    return Histogram(
        edges=_rounded(edges),
        corpus=np.diff(below).tolist(),
        examples=np.histogram(examples, edges)[0].tolist(),
    )


def _repeats(corpus: Groups) -> bool:
    """Values that hardly repeat make no groups, and may be text that must not be quoted."""
    counts = corpus.counts
    return (
        counts is not None
        and len(counts) * _LEAST_GROUP <= counts.total()
        and all(len(value) <= _LONGEST_GROUP for value in counts)
    )


def _groups(corpus: Groups, flagged: Groups, examples: Groups) -> GroupCounts:
    named = {"corpus": corpus, "flagged": flagged, "examples": examples}
    return GroupCounts(
        **{name: dict(sorted((groups.counts or {}).items())) for name, groups in named.items()}
    )


def _rounded(values: np.ndarray) -> list[float]:
    return values.astype(float).round(4).tolist()
