"""What a run makes of `--reviewed`: some answers train, and the audit's measure the result."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pulib.commands.examples import Mark, mark_of
from pulib.commands.labelling import answered_documents
from pulib.commands.run import Record, Run
from pulib.commands.sheets import read_answers
from pulib.errors import InputError, Warn
from pulib.formats import FileOptions
from pulib.formats.sheet import SheetRow, Stratum
from pulib.learn.audit import Measurement, Sample, measure
from pulib.learn.block import Label
from pulib.model.model import Model, Topic
from pulib.model.tally import Tally
from pulib.model.verdicts import Judge, Verdicts
from pulib.settings.review import ReviewedSettings
from pulib.spark.dataset import Dataset
from pulib.spark.scoring import tally_only
from pulib.text.vocabulary import TermCounts


@dataclass(frozen=True)
class Answers:
    rows: list[SheetRow]

    @staticmethod
    def read(run: Run, settings: ReviewedSettings) -> "Answers":
        if not settings.reviewed:
            return Answers([])
        options = FileOptions(settings.reviewed_encoding, flag_prefix="--reviewed-")
        return Answers(read_answers(run.inputs["reviewed"], options))

    @property
    def audited(self) -> list[SheetRow]:
        """Each row once, even if its sheet was given twice."""
        return list({(r.topic, r.digest, r.stratum): r for r in self.rows if r.stratum}.values())

    def marks(self) -> list[Mark]:
        """What trains. A text that any audit drew never does."""
        held_out = {(row.topic, row.digest) for row in self.audited}
        taught = [row for row in self.rows if (row.topic, row.digest) not in held_out]
        return [mark_of(row, Label.TAUGHT) for row in taught]

    def settle(self, model: Model) -> Model:
        """The model, with every answered text coming out as it was answered."""
        return replace(model, topics=[self._settle(topic) for topic in model.topics])

    def _settle(self, topic: Topic) -> Topic:
        def digests(answer: bool) -> np.ndarray:
            rows = [row for row in self.rows if (row.topic, row.answer) == (topic.name, answer)]
            answered = np.array([row.digest for row in rows], np.int64)
            return np.setdiff1d(answered, np.append(topic.positives, topic.negatives))

        positives = np.append(topic.positives, digests(True))
        return replace(
            topic, positives=positives, negatives=np.append(topic.negatives, digests(False))
        )

    def counts(self, topic: str) -> Record:
        answers = {row.digest: row.answer for row in self.rows if row.topic == topic}
        yes = sum(map(bool, answers.values()))
        return {"reviewed": {"yes": yes, "no": len(answers) - yes}} if answers else {}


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
        marks = [mark_of(row, Label.TAUGHT) for row in rows]
        return Audit(rows, answered_documents(marks, corpora).counted)

    def correct(self, model: Model) -> Model:
        """The model, overruled on just those audit rows that it gets wrong."""
        verdicts, names = Judge(model)(self.counted), [topic.name for topic in model.topics]
        rows = zip(self.rows, verdicts.flagged, strict=True)
        wrong = [row for row, flagged in rows if flagged[names.index(row.topic)] != row.answer]
        return Answers(wrong).settle(model)

    def measure(self, model: Model, scored: Dataset, warn: Warn) -> Record:
        """Each audited topic's part of the record. `model` must not know the audit's answers."""
        verdicts, tally = Judge(model)(self.counted), tally_only(scored, model)
        records = {}
        for number, topic in enumerate(model.topics):
            samples = []
            for rows in self._audits(topic.name):
                if flaw := self._flaw(rows, verdicts.open[rows, number], tally):
                    warn(f"{topic.name}: an audit of {len(rows)} answers measures nothing. {flaw}")
                else:
                    samples.append(self._sample(rows, verdicts, number))
            if samples:
                records[topic.name] = {"audit": _record(Sample.pool(samples), tally, number)}
        return records

    def _audits(self, topic: str) -> list[list[int]]:
        audits = defaultdict(list)
        for index, row in enumerate(self.rows):
            if row.topic == topic and row.stratum:
                audits[row.stratum.audit].append(index)
        return [audits[audit] for audit in sorted(audits)]

    def _strata(self, rows: list[int]) -> list[Stratum]:
        return list(filter(None, (self.rows[index].stratum for index in rows)))

    def _flaw(self, rows: list[int], untrained: np.ndarray, tally: Tally) -> str | None:
        """Why these rows are no fair sample of the scored documents, if they are not."""
        strata = self._strata(rows)
        documents = tally.census.documents - tally.census.empty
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

    def _sample(self, rows: list[int], verdicts: Verdicts, topic: int) -> Sample:
        places = [(each.number, each.size, each.copies) for each in self._strata(rows)]
        strata, sizes, copies = np.array(places).T
        positive = np.array([self.rows[index].answer for index in rows])
        return Sample.of(strata, sizes, copies, positive, verdicts.flagged[rows, topic])


def _record(sample: Sample, tally: Tally, topic: int) -> Record:
    counted = tally.topics[topic]
    measured = measure(sample, counted.flagged, int(counted.histogram.sum()))
    intervals = {
        name: interval and [round(each, 1 if name == "total" else 4) for each in interval]
        for name, interval in zip(Measurement._fields, measured, strict=True)
    }
    return {"rows": len(sample.positive), "positives": int(sample.positive.sum()), **intervals}
