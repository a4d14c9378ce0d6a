"""All that the summary and the report say of a scored corpus, added up in the scoring pass."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from pulib.formats.values import id_text
from pulib.learn.block import Label
from pulib.model.census import Additive, Census
from pulib.model.drift import Profile, histogram
from pulib.model.groups import Groups, group_of
from pulib.model.highlights import Highlight, Highlights, rows_to_show
from pulib.model.model import Model
from pulib.model.predictions import Predictions, Predictor
from pulib.text.documents import Documents


@dataclass(frozen=True)
class TopicStatistics(Additive):
    flagged: int  # Of the documents whose score decides.
    yes: int  # Documents that were answered so.
    no: int
    examples: int  # Documents that are one.
    histogram: np.ndarray  # Of the documents whose score decides.
    surest: Highlights
    borderline: Highlights
    flagged_groups: list[Groups]  # For each kept column. Those answered yes count too.
    example_groups: list[Groups]


@dataclass(frozen=True)
class ScoreStatistics(Additive):
    census: Census
    occurrences: int
    known_occurrences: int
    groups: list[Groups]
    topics: list[TopicStatistics]

    @staticmethod
    def of(
        predictor: Predictor, documents: Documents, predictions: Predictions, id_limit: int
    ) -> "ScoreStatistics":
        kept = list(map(group_of, documents.kept.values()))
        return ScoreStatistics(
            Census.of(documents, id_limit),
            int(documents.counted.counts.sum()),
            int(predictions.counts.sum()),
            [Groups.of(values) for values in kept],
            [
                _topic(predictor, documents, predictions, kept, t)
                for t in range(len(predictor.model.topics))
            ],
        )

    @staticmethod
    def nothing(model: Model, kept: int) -> "ScoreStatistics":
        none, groups = Highlights.of([]), [Groups(Counter())] * kept
        topic = TopicStatistics(0, 0, 0, 0, histogram(np.array([])), none, none, groups, groups)
        return ScoreStatistics(Census.nothing(), 0, 0, groups, [topic] * len(model.topics))

    def profile(self) -> Profile:
        has_text = self.census.documents > self.census.empty
        unknown = 1 - self.known_occurrences / max(self.occurrences, 1) if has_text else 0.0
        return Profile(unknown, np.stack([t.histogram for t in self.topics]))


def highlight(
    predictor: Predictor,
    documents: Documents,
    predictions: Predictions,
    topic: int,
    ranks: np.ndarray,
) -> Highlights:
    """The documents of lowest rank, leaving out those whose rank is not finite."""
    rows = rows_to_show(ranks)
    terms = predictor.heaviest_terms(
        predictor.model.scorer.vectors(predictions.counts[rows]), topic
    )
    shown = documents.rows.select(["id", "lead"]).take(rows)
    ids, leads = id_text(shown["id"]).fill_null("").to_pylist(), shown["lead"].to_pylist()
    items = [
        Highlight(float(ranks[i]), id_, float(predictions.scores[i, topic]), lead, words)
        for i, id_, lead, words in zip(rows, ids, leads, terms.to_pylist(), strict=True)
    ]
    return Highlights.of(items)


def _topic(
    predictor: Predictor,
    documents: Documents,
    predictions: Predictions,
    kept: list[pa.Array | None],
    topic: int,
) -> TopicStatistics:
    model = predictor.model
    scores, open_ = predictions.scores[:, topic], predictions.open[:, topic]
    flagged, example = predictions.flagged[:, topic], predictions.example[:, topic]
    distance = np.abs(scores - model.topics[topic].threshold)
    shown = open_ if model.is_uncounted(model.topics[topic]) else flagged

    def groups(chosen: np.ndarray) -> list[Groups]:
        return [Groups.of(None if values is None else values.filter(chosen)) for values in kept]

    return TopicStatistics(
        int(flagged.sum()),
        int((predictions.answer[:, topic] == Label.YES).sum()),
        int((predictions.answer[:, topic] == Label.NO).sum()),
        int(example.sum()),
        histogram(scores[open_]),
        highlight(predictor, documents, predictions, topic, np.where(shown, -scores, np.inf)),
        highlight(predictor, documents, predictions, topic, np.where(open_, distance, np.inf)),
        groups(predictions.found[:, topic]),
        groups(example),
    )
