"""What is known of some documents, as one labelled set."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pulib.errors import InputError, Warn
from pulib.formats.columns import fold
from pulib.learn.block import Label
from pulib.text.documents import Documents

ONLY_TOPIC = "positive"
MAX_EXAMPLES = 200_000
MAX_TOPICS = 200


class LabelledRow(NamedTuple):
    """One thing that is known of one document."""

    id: str
    text: str | None  # None: it is the corpus's document of this id.
    topic: str | None  # None: every topic.
    label: Label
    groups: tuple[str, ...] = ()  # For each kept column.
    digest: int | None = None  # Of the whole text, if `text` is a review sheet's copy of it.
    titles: tuple[tuple[str, str], ...] = ()  # With no text, its table's other columns and cells.


@dataclass(frozen=True)
class Examples:
    topics: list[str]
    documents: Documents  # Each text once. The rows hold `id`, `lead` and the kept columns' groups.
    labels: np.ndarray  # Documents by topics.

    def labelled(self, topic: int, label: Label = Label.EXAMPLE) -> Documents:
        return self.documents.take(np.flatnonzero(self.labels[:, topic] == label))


def topics_of(rows: list[LabelledRow]) -> list[str]:
    """Those that have examples, sorted."""
    topics = sorted({row.topic for row in rows if row.topic and row.label == Label.EXAMPLE})
    if len(topics) > MAX_TOPICS:
        raise InputError(
            f"The examples name {len(topics):,} topics, and the limit is {MAX_TOPICS}. "
            "Check --topic-column, or split them between runs."
        )
    spellings = {fold(topic): topic for topic in topics}
    if twin := next((topic for topic in topics if spellings[fold(topic)] != topic), None):
        raise InputError(
            f"The topics {twin!r} and {spellings[fold(twin)]!r} differ only in case, width or "
            "spaces. Spell them alike."
        )
    if strangers := {row.topic for row in rows if row.topic}.difference(topics):
        raise InputError(f"The topic {min(strangers)!r} has no examples. Check its spelling.")
    return topics


def merge_copies(
    topics: list[str], rows: list[LabelledRow], documents: Documents, warn: Warn
) -> Examples:
    """Each text once, with all its labels. `documents` has one for each of the rows."""
    filled = np.flatnonzero(np.diff(documents.counted.counts.indptr))
    if len(filled) < len(rows):
        warn(f"{len(rows) - len(filled):,} labelled rows have no words, and are left out.")
    _, first, merged = np.unique(documents.counted.digests[filled], True, True)
    labels = np.zeros((len(first), len(topics)), np.int8)
    columns = {None: slice(None)} | {name: slice(t, t + 1) for t, name in enumerate(topics)}
    for place, row in zip(merged, (rows[index] for index in filled), strict=True):
        known = labels[place, columns[row.topic]]
        if (clashes := known * row.label.value < 0).any():
            raise InputError(
                f"The text of {row.id} is given both as positive and as negative "
                f"for {row.topic or topics[clashes.argmax()]!r}. Remove one of the two."
            )
        known[known == Label.UNLABELED.value] = row.label
    return Examples(topics, documents.take(filled[first]), labels)
