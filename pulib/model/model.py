"""A trained document classifier, with all that scoring needs."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pulib.learn.auto import AutoScorer
from pulib.learn.estimate import Estimate
from pulib.learn.fit import Scorer
from pulib.learn.linear import LinearScorer
from pulib.model import format_1
from pulib.model.archive import Archive, flatten
from pulib.model.drift import Profile, score_counts
from pulib.model.known import Known
from pulib.text.spec import TokenizerSpec

_KIND = "documents"


@dataclass(frozen=True)
class Topic:
    name: str
    threshold: float  # Infinite if the topic is refused or uncounted.
    refusal: str | None
    estimate: Estimate | None
    known: Known
    example_scores: np.ndarray

    @property
    def stated_threshold(self) -> float | None:
        """JSON has no infinity."""
        return self.threshold if math.isfinite(self.threshold) else None


@dataclass(frozen=True)
class Model:
    method: str
    tokenizer_spec: TokenizerSpec
    vocabulary: pa.StringArray
    scorer: Scorer
    topics: list[Topic]
    column_types: dict[str, str]  # Of the training corpus's id and kept columns, in Spark SQL.
    training: Profile | None = None  # How the training corpus scored, to measure drift against.
    embedding_column: str | None = None  # The training corpus's. The scorer knows its length.

    def is_uncounted(self, topic: Topic) -> bool:
        """Does it only rank, until answers support an estimate?"""
        return self.method == "auto" and not (topic.estimate or topic.refusal)

    def with_thresholds(self, thresholds: np.ndarray) -> "Model":
        """A refused topic stays refused."""
        topics = [
            topic if topic.refusal else replace(topic, threshold=float(threshold))
            for topic, threshold in zip(self.topics, thresholds, strict=True)
        ]
        return replace(self, topics=topics)

    def save(self, folder: Path) -> None:
        arrays = flatten(self.scorer, "scorer")
        if self.training:
            arrays |= flatten(self.training, "training")
        for number, topic in enumerate(self.topics):
            arrays |= topic.known.arrays(str(number))
            arrays[f"{number}.example_scores"] = topic.example_scores
            if topic.estimate:
                arrays |= flatten(topic.estimate, f"{number}.estimate")
        topics = [
            {"name": topic.name, "threshold": topic.stated_threshold, "refusal": topic.refusal}
            for topic in self.topics
        ]
        facts = {
            "method": self.method,
            "column_types": self.column_types,
            "tokenizer": self.tokenizer_spec.to_json(),
            "topics": topics,
            "embedding_column": self.embedding_column,
        }
        Archive(_KIND, facts, arrays, self._vocabulary_to_save()).save(folder)

    def _vocabulary_to_save(self) -> pa.StringArray:
        """Blank where a term proved to be only in copies of a story or two: it may be a name."""
        if isinstance(self.scorer, AutoScorer) and self.scorer.repeat_keys is not None:
            return pc.if_else(self.scorer.idf > 0, self.vocabulary, "")
        return self.vocabulary

    @staticmethod
    def load(folder: Path, name: str) -> "Model":
        archive = Archive.load(folder, _KIND, name)
        facts = archive.facts
        scorer: type[Scorer] = AutoScorer if facts["method"] == "auto" else LinearScorer
        profiled = "training.histograms" in archive.arrays
        return Model(
            facts["method"],
            TokenizerSpec.from_json(facts["tokenizer"]),
            archive.vocabulary,
            archive.rebuild(scorer, "scorer"),
            [_topic(archive, number, topic) for number, topic in enumerate(facts["topics"])],
            facts["column_types"],
            archive.rebuild(Profile, "training") if profiled else None,
            facts.get("embedding_column"),
        )


def _topic(archive: Archive, number: int, facts: dict[str, Any]) -> Topic:
    return Topic(
        facts["name"],
        math.inf if facts["threshold"] is None else facts["threshold"],
        facts["refusal"],
        _estimate(archive, number),
        Known.load(archive, str(number)),
        archive.arrays[f"{number}.example_scores"],
    )


def _estimate(archive: Archive, number: int) -> Estimate | None:
    prefix = f"{number}.estimate"
    if f"{prefix}.thresholds" not in archive.arrays:
        return None
    if archive.facts["format"] == 1:
        training = score_counts(archive.arrays["training.histograms"][number])
        return format_1.estimate_of(archive, prefix, training)
    return archive.rebuild(Estimate, prefix)
