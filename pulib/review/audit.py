"""Measure a run on the answered rows of an audit."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pulib.documents.labelling import answered_documents
from pulib.errors import InputError, Warn
from pulib.formats.sheet import SheetRow, Stratum
from pulib.learn.audit import AuditSample, Measurement, measure
from pulib.model.answers import Answers, labelled_row
from pulib.model.model import Model
from pulib.model.predictions import Predictor
from pulib.model.statistics import ScoreStatistics
from pulib.record.scores import AuditResult
from pulib.spark.dataset import Dataset
from pulib.text.vocabulary import TermCounts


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
        labelled = [labelled_row(row) for row in rows]
        return Audit(rows, answered_documents(labelled, corpora).counted)

    def measure(
        self, model: Model, statistics: ScoreStatistics, warn: Warn
    ) -> dict[str, AuditResult]:
        """Each audited topic's part of the record."""
        predictions = Predictor(model)(self.counted)
        above = predictions.scores > [topic.threshold for topic in model.topics]
        records = {}
        for number, topic in enumerate(model.topics):
            samples = []
            for rows in self._audits(topic.name):
                if flaw := self._flaw(rows, predictions.answer[rows, number] != 0, statistics):
                    warn(f"{topic.name}: an audit of {len(rows)} answers measures nothing. {flaw}")
                else:
                    samples.append(self._sample(rows, above[rows, number]))
            if samples:
                records[topic.name] = _record(AuditSample.pool(samples), statistics, number)
        return records

    def _audits(self, topic: str) -> list[list[int]]:
        audits = defaultdict(list)
        for index, row in enumerate(self.rows):
            if row.topic == topic and row.stratum:
                audits[row.stratum.audit].append(index)
        return [audits[audit] for audit in sorted(audits)]

    def _strata(self, rows: list[int]) -> list[Stratum]:
        return list(filter(None, (self.rows[index].stratum for index in rows)))

    def _flaw(
        self, rows: list[int], untrained: np.ndarray, statistics: ScoreStatistics
    ) -> str | None:
        """Why these rows are no fair sample of the scored documents, if they are not."""
        strata = self._strata(rows)
        documents = statistics.census.documents - statistics.census.empty
        if strata[0].documents != documents:
            return (
                f"It was drawn from {strata[0].documents:,} documents, and this run scores "
                f"{documents:,}. Review this run to measure it."
            )
        if not untrained.all():
            return (
                f"The id {self.rows[rows[untrained.argmin()]].id} is also among the examples or "
                "the known negatives. Take the audit's rows out of those."
            )
        if len({stratum.number for stratum in strata}) < strata[0].strata:
            return "Some ranges of score have no answer yet. Answer more of its rows."
        return None

    def _sample(self, rows: list[int], above: np.ndarray) -> AuditSample:
        places = [(each.number, each.size, each.copies) for each in self._strata(rows)]
        strata, sizes, copies = np.array(places).T
        positive = np.array([self.rows[index].answer for index in rows])
        return AuditSample.of(strata, sizes, copies, positive, above)


def _record(sample: AuditSample, statistics: ScoreStatistics, topic: int) -> AuditResult:
    counted = statistics.topics[topic]
    measured = measure(sample, counted.flagged, int(counted.histogram.sum()), counted.yes)
    intervals: dict[str, Any] = {
        name: interval and [round(each, 1 if name == "total" else 4) for each in interval]
        for name, interval in zip(Measurement._fields, measured, strict=True)
    }
    return AuditResult(rows=len(sample.positive), positives=int(sample.positive.sum()), **intervals)
