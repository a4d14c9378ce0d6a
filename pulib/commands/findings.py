"""What run.json says of the scored documents. The summary and the report draw on this alone."""

import numpy as np

from pulib.commands.run import Record, Run
from pulib.learn.estimate import Estimate
from pulib.model.census import Census
from pulib.model.drift import EDGES
from pulib.model.model import Model
from pulib.model.tally import Groups, Highlights, Tally
from pulib.model.verdicts import Judge

_TOP_TERMS = 30
_BINS = 40
_LEAST_GROUP, _LONGEST_GROUP = 5, 60  # Documents on average, and characters.
_CURVE_POINTS = 60
_NOTABLE_EMPTY_SHARE = 0.1


def describe(run: Run, model: Model, tally: Tally, kept: list[str], trained_on: bool) -> Record:
    """`trained_on` says whether the scored documents are the training corpus itself."""
    judge = Judge(model)
    return {
        "method": model.method,
        "tokenizer": model.recipe.to_json(),
        "counts": census_counts(run, tally.census),
        "topics": {
            topic.name: _topic(judge, tally, number, kept, trained_on)
            for number, topic in enumerate(model.topics)
        },
    }


def census_counts(run: Run, census: Census) -> Record:
    repeats = census.ids.repeats()
    if repeats:
        run.warn(f"{repeats:,} rows repeat an earlier row's id. All of them are kept.")
    if census.empty > _NOTABLE_EMPTY_SHARE * census.documents:
        run.warn(f"{census.empty:,} of {census.documents:,} rows have no text.")
    return {"documents": census.documents, "empty": census.empty, "repeated_ids": repeats}


def _topic(judge: Judge, tally: Tally, number: int, kept: list[str], trained_on: bool) -> Record:
    topic, counted = judge.model.topics[number], tally.topics[number]
    weights = judge.word_weights[number]
    heaviest = np.flatnonzero(weights > 0)
    heaviest = heaviest[np.argsort(-weights[heaviest], kind="stable")[:_TOP_TERMS]]
    terms = judge.model.vocabulary.take(heaviest).to_pylist()
    groups = zip(kept, tally.groups, counted.flagged_groups, counted.example_groups, strict=True)
    record = {
        "flagged": counted.flagged,
        "threshold": topic.stated_threshold,
        "refusal": topic.refusal,
        "examples": len(topic.positives),
        "top_terms": dict(zip(terms, _rounded(weights[heaviest]), strict=True)),
        "histogram": _histogram(tally, number, topic.example_scores, topic.stated_threshold),
        "surest": highlights(counted.surest),
        "borderline": highlights(counted.borderline),
        "kept": {name: _groups(*each) for name, *each in groups if _repeats(each[0])},
    }
    if topic.estimate:
        # Elsewhere than in the training corpus, the probabilities say how many there are.
        count = topic.estimate.positives if trained_on else counted.probability
        record |= _estimate(topic.estimate, topic.threshold, count)
    return record


def _estimate(estimate: Estimate, threshold: float, count: float) -> Record:
    scale = count / estimate.positives if estimate.positives else 1.0
    shown = np.unique(np.linspace(0, len(estimate.thresholds) - 1, _CURVE_POINTS).astype(int))
    curves = ("thresholds", "precision", "recall", "f1")
    flags_some = estimate.positives > 0 and np.isfinite(threshold)
    return {
        "estimated_positives": round(count, 1),
        "estimated_positives_interval": [
            round(scale * end, 1) for end in (estimate.low, estimate.high)
        ],
        "estimated": estimate.at(threshold) if flags_some else None,
        "curve": {name: _rounded(getattr(estimate, name)[shown]) for name in curves},
    }


def _histogram(tally: Tally, topic: int, examples: np.ndarray, threshold: float | None) -> Record:
    counts = tally.topics[topic].histogram
    filled = np.flatnonzero(counts)
    span = np.concatenate([EDGES[filled], EDGES[filled + 1], examples, [threshold or 0.0]])
    edges = np.linspace(span.min(), span.max() + 1e-9, _BINS + 1)
    below = np.interp(edges, EDGES, np.append(0, counts.cumsum())).round().astype(int)
    return {
        "edges": _rounded(edges),
        "corpus": np.diff(below).tolist(),
        "examples": np.histogram(examples, edges)[0].tolist(),
    }


def highlights(found: Highlights) -> list[Record]:
    return [
        {"id": each.id, "score": round(each.score, 4), "text": each.text, "terms": each.terms}
        for each in found.items
    ]


def _repeats(corpus: Groups) -> bool:
    """Values that hardly repeat make no groups, and may be text that must not be quoted."""
    counts = corpus.counts
    return (
        counts is not None
        and len(counts) * _LEAST_GROUP <= counts.total()
        and all(len(value) <= _LONGEST_GROUP for value in counts)
    )


def _groups(corpus: Groups, flagged: Groups, examples: Groups) -> Record:
    named = {"corpus": corpus, "flagged": flagged, "examples": examples}
    return {name: dict(sorted((groups.counts or {}).items())) for name, groups in named.items()}


def _rounded(values: np.ndarray) -> list[float]:
    return values.astype(float).round(4).tolist()
