"""Measure a run on the answered rows of an audit."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pulib.documents.labelling import answered_counts
from pulib.errors import InputError, Warn
from pulib.formats.sheet import SheetRow, Stratum
from pulib.learn.audit import AuditSample, Output, measure, samples_the_flagged, weights_of
from pulib.model.answers import Answers, labelled_row
from pulib.model.drift import EDGES
from pulib.model.model import Model
from pulib.model.predictions import Predictor
from pulib.model.statistics import ScoreStatistics, TopicStatistics
from pulib.record.scores import AuditResult
from pulib.spark.dataset import Dataset
from pulib.text.vocabulary import TermCounts


def release_outgrown(answers: Answers, scored: Dataset, warn: Warn) -> Answers:
    """An audit of other documents can measure nothing, so its answers train like any others."""
    if not answers.audited:
        return answers
    census = scored.census()
    documents = census.documents - census.empty
    drawn_from = {row.stratum.documents for row in answers.rows if row.stratum} - {documents}
    for size in sorted(drawn_from):
        warn(
            f"An audit was drawn from {size:,} documents, and this run scores {documents:,}. Its "
            "answers count like any others, but check nothing. For a check, audit this run."
        )
    return Answers(
        [
            replace(row, stratum=None)
            if row.stratum and row.stratum.documents != documents
            else row
            for row in answers.rows
        ]
    )


@dataclass(frozen=True)
class Audit:
    """The answered audit rows of all sheets and topics, and their whole texts' terms."""

    rows: list[SheetRow]
    counted: TermCounts

    @staticmethod
    def of(answers: Answers, topics: list[str], corpora: Sequence[Dataset]) -> "Audit | None":
        if not (rows := answers.audited):
            return None
        if strangers := {row.topic for row in rows}.difference(topics):
            raise InputError(f"The reviewed topic {min(strangers)!r} has no examples in this run.")
        return Audit(rows, answered_counts(list(map(labelled_row, rows)), corpora))

    def measure(
        self, model: Model, statistics: ScoreStatistics, warn: Warn
    ) -> dict[str, AuditResult]:
        """Each audited topic's part of the record. `statistics` are of the output as written."""
        predictions, records = Predictor(model)(self.counted), {}
        for number, (topic, counted) in enumerate(
            zip(model.topics, statistics.topics, strict=True)
        ):
            samples, scores = [], predictions.scores[:, number]
            for rows in self._audits(topic.name):
                if flaw := self._flaw(rows, predictions.answer[rows, number] != 0):
                    warn(f"{topic.name}: an audit of {len(rows)} answers measures nothing. {flaw}")
                else:
                    samples.append(self._sample(rows, scores[rows], topic.threshold, counted))
            output = Output(counted.yes, counted.flagged, int(counted.histogram.sum()))
            if sample := _fitting(samples, output):
                records[topic.name] = _record(sample, output)
            elif samples:
                warn(
                    f"{topic.name}: the audit barely sampled the documents that this model flags, "
                    "so it measures nothing. Draw a new or a larger one: `pulib review` with this "
                    "run, --teach 0 and --audit 100."
                )
        return records

    def _audits(self, topic: str) -> list[list[int]]:
        audits = defaultdict(list)
        for index, row in enumerate(self.rows):
            if row.topic == topic and row.stratum:
                audits[row.stratum.audit].append(index)
        return [audits[audit] for audit in sorted(audits)]

    def _strata(self, rows: list[int]) -> list[Stratum]:
        return list(filter(None, (self.rows[index].stratum for index in rows)))

    def _flaw(self, rows: list[int], untrained: np.ndarray) -> str | None:
        """Why these rows are no fair sample of the scored documents, if they are not."""
        strata = self._strata(rows)
        if not untrained.all():
            return (
                f"The id {self.rows[rows[untrained.argmin()]].id} is also among the examples or "
                "the known negatives. Take the audit's rows out of those."
            )
        if len({stratum.number for stratum in strata}) < strata[0].strata:
            return "Some ranges of score have no answer yet. Answer more of its rows."
        return None

    def _sample(
        self, rows: list[int], scores: np.ndarray, threshold: float, counted: TopicStatistics
    ) -> AuditSample:
        places = [(each.number, each.size, each.copies) for each in self._strata(rows)]
        positive = np.array([self.rows[index].answer for index in rows])
        higher = counted.histogram.sum() - np.append(0, counted.histogram.cumsum())
        ranks = np.interp(scores, EDGES, higher)
        return AuditSample(weights_of(*np.array(places).T), positive, scores > threshold, ranks)


def _fitting(samples: list[AuditSample], output: Output) -> AuditSample | None:
    """All the audits together or, if an earlier model's would drown the rest, only those."""
    for chosen in (samples, [each for each in samples if samples_the_flagged(each, output)]):
        if chosen and samples_the_flagged(pooled := AuditSample.pool(chosen), output):
            return pooled
    return None


def _record(sample: AuditSample, output: Output) -> AuditResult:
    intervals: dict[str, Any] = {
        name: interval and [round(each, 1 if name == "total" else 4) for each in interval]
        for name, interval in measure(sample, output)._asdict().items()
    }
    return AuditResult(rows=len(sample.positive), positives=int(sample.positive.sum()), **intervals)
