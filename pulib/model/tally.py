"""All that the summary and the report say of a scored corpus, added up in the scoring pass."""

import heapq
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pulib.model.census import Additive, Census
from pulib.model.drift import Profile, histogram
from pulib.model.model import Model
from pulib.model.verdicts import Judge, Verdicts
from pulib.text.documents import Documents

SHOWN = 8
MAX_GROUPS = 400


class Highlight(NamedTuple):
    rank: float
    id: str
    score: float
    text: str
    terms: list[str]


@dataclass(frozen=True)
class Highlights:
    """The few documents of lowest rank."""

    items: list[Highlight]

    def __add__(self, other: "Highlights") -> "Highlights":
        return Highlights(heapq.nsmallest(SHOWN, self.items + other.items))


@dataclass(frozen=True)
class Groups:
    """Documents counted by the value of a kept column; None once there are too many values."""

    counts: Counter[str] | None

    @staticmethod
    def of(values: pa.Array | None) -> "Groups":
        counted = None if values is None else values.value_counts()
        if counted is None or len(counted) > MAX_GROUPS:
            return Groups(None)
        return Groups(Counter({row["values"]: row["counts"] for row in counted.to_pylist()}))

    def __add__(self, other: "Groups") -> "Groups":
        if self.counts is None or other.counts is None:
            return Groups(None)
        counts = self.counts + other.counts
        return Groups(counts if len(counts) <= MAX_GROUPS else None)


@dataclass(frozen=True)
class TopicTally(Additive):
    flagged: int
    probability: float  # The sum over the documents whose score decides.
    histogram: np.ndarray
    surest: Highlights
    borderline: Highlights
    flagged_groups: list[Groups]  # For each kept column.
    example_groups: list[Groups]


@dataclass(frozen=True)
class Tally(Additive):
    census: Census
    occurrences: int
    known_occurrences: int
    groups: list[Groups]
    topics: list[TopicTally]

    @staticmethod
    def of(judge: Judge, documents: Documents, verdicts: Verdicts, id_limit: int) -> "Tally":
        kept = list(map(group_of, documents.kept.values()))
        return Tally(
            Census.of(documents, id_limit),
            int(documents.counted.counts.sum()),
            int(verdicts.counts.sum()),
            [Groups.of(values) for values in kept],
            [_topic(judge, documents, verdicts, kept, t) for t in range(len(judge.model.topics))],
        )

    @staticmethod
    def nothing(model: Model, kept: int) -> "Tally":
        none, groups = Highlights([]), [Groups(Counter())] * kept
        topic = TopicTally(0, 0.0, histogram(np.array([])), none, none, groups, groups)
        return Tally(Census.nothing(), 0, 0, groups, [topic] * len(model.topics))

    def profile(self) -> Profile:
        has_text = self.census.documents > self.census.empty
        unknown = 1 - self.known_occurrences / max(self.occurrences, 1) if has_text else 0.0
        return Profile(unknown, np.stack([t.histogram for t in self.topics]))


def group_of(values: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """Each value as text, and a date as its month. None for lists and the like.

    >>> group_of(pa.chunked_array([["2027/1/2 9:00", "2027-11-02", "wire", None]])).to_pylist()
    ['2027-01', '2027-11', 'wire', '']
    """
    if pa.types.is_nested(values.type) or pa.types.is_binary(values.type):
        return None
    text = pc.utf8_slice_codeunits(values.cast(pa.string()).fill_null(""), 0, 80)
    padded = pc.replace_substring_regex(text, r"^(\d{4})[-/年](\d)[-/月]\d.*", r"\1-0\2")
    return pc.replace_substring_regex(padded, r"^(\d{4})[-/年](\d\d)[-/月]\d.*", r"\1-\2")


def highlight(
    judge: Judge, documents: Documents, verdicts: Verdicts, topic: int, ranks: np.ndarray
) -> Highlights:
    """The documents of lowest rank, leaving out those whose rank is not finite."""
    rows = np.flatnonzero(np.isfinite(ranks))
    rows = rows[np.argsort(ranks[rows])[:SHOWN]]
    terms = judge.heaviest_terms(judge.model.scorer.vectors(verdicts.counts[rows]), topic)
    shown = documents.rows.select(["id", "lead"]).take(rows).to_pylist()
    items = [
        Highlight(
            float(ranks[i]), str(row["id"]), float(verdicts.scores[i, topic]), row["lead"], words
        )
        for i, row, words in zip(rows, shown, terms.to_pylist(), strict=True)
    ]
    return Highlights(sorted(items))


def _topic(
    judge: Judge, documents: Documents, verdicts: Verdicts, kept: list[pa.Array | None], topic: int
) -> TopicTally:
    scores, open_ = verdicts.scores[:, topic], verdicts.open[:, topic]
    flagged, example = verdicts.flagged[:, topic], verdicts.example[:, topic]
    distance = np.abs(scores - judge.model.topics[topic].threshold)

    def groups(chosen: np.ndarray) -> list[Groups]:
        return [Groups.of(None if values is None else values.filter(chosen)) for values in kept]

    return TopicTally(
        int(flagged.sum()),
        float(np.nansum(verdicts.probability[open_, topic])),
        histogram(scores[open_]),
        highlight(judge, documents, verdicts, topic, np.where(flagged, -scores, np.inf)),
        highlight(judge, documents, verdicts, topic, np.where(open_, distance, np.inf)),
        groups(flagged),
        groups(example),
    )
