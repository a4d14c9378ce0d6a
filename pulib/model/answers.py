"""A person's answers: which of them train, and a model that abides by them."""

from dataclasses import dataclass, replace

import numpy as np

from pulib.formats.sheet import SheetRow
from pulib.learn.block import Label
from pulib.model.examples import LabelledRow
from pulib.model.model import Model, Topic


@dataclass(frozen=True)
class Answers:
    rows: list[SheetRow]

    @property
    def audited(self) -> list[SheetRow]:
        """Each row once, even if its sheet was given twice."""
        return list({(r.topic, r.digest, r.stratum): r for r in self.rows if r.stratum}.values())

    def training_rows(self) -> list[LabelledRow]:
        """What trains. A text that any audit drew never does."""
        held_out = {(row.topic, row.digest) for row in self.audited}
        taught = [row for row in self.rows if (row.topic, row.digest) not in held_out]
        yes = {"picked": Label.PICKED}
        return [labelled_row(row, yes.get(row.purpose, Label.YES)) for row in taught]

    def settle(self, model: Model) -> Model:
        """The model, with every answered text coming out as it was answered."""
        return replace(model, topics=[self._settle(topic) for topic in model.topics])

    def _settle(self, topic: Topic) -> Topic:
        def digests(answer: bool) -> np.ndarray:
            rows = [row for row in self.rows if (row.topic, row.answer) == (topic.name, answer)]
            return np.array([row.digest for row in rows], np.int64)

        return replace(topic, known=topic.known.answered(digests(True), digests(False)))


def labelled_row(row: SheetRow, yes: Label = Label.YES) -> LabelledRow:
    """A no is the opposite of `yes`: an answer or, beside examples, a known negative."""
    label = yes if row.answer else Label(-yes)
    return LabelledRow(row.id, row.text, row.topic, label, digest=row.digest)
