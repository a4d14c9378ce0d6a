"""What is known of some documents, as one labelled set."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pulib.errors import InputError
from pulib.formats.columns import fold
from pulib.learn.block import Label
from pulib.text.documents import Documents

ONLY_TOPIC = "positive"
MAX_EXAMPLES = 200_000
MAX_TOPICS = 200
_STARTS = (Label.EXAMPLE, Label.HINT)


class LabelledRow(NamedTuple):
    """One thing that is known of one document."""

    id: str
    text: str | None  # None: it is the corpus's document of this id.
    topic: str | None  # None: every topic.
    label: Label
    groups: tuple[str, ...] = ()  # For each kept column.
    digest: int | None = None  # Of the whole text, if `text` is a review sheet's copy of it.
    titles: tuple[tuple[str, str], ...] = ()  # With no text, its table's other columns and cells.
    embedding: bytes = b""  # A row of a matrix of them, if its table has one.


@dataclass(frozen=True)
class Examples:
    topics: list[str]
    documents: Documents  # Each one once. The rows hold `id`, `lead` and the kept columns' groups.
    labels: np.ndarray  # Documents by topics.
    keys: np.ndarray  # `Identities.keys` of the documents: as they train, and as they were given.
    owners: np.ndarray  # The document of each key.

    def labelled(self, topic: int, label: Label = Label.EXAMPLE) -> Documents:
        return self.documents.take(np.flatnonzero(self.labels[:, topic] == label))

    def take(self, rows: np.ndarray) -> "Examples":
        """`rows` ascend."""
        kept = np.isin(self.owners, rows)
        owned = self.keys[kept], np.searchsorted(rows, self.owners[kept])
        return Examples(self.topics, self.documents.take(rows), self.labels[rows], *owned)

    def keys_of(self, topic: int, label: Label) -> np.ndarray:
        return self.keys[self.labels[self.owners, topic] == label]


def topics_of(rows: list[LabelledRow]) -> list[str]:
    """Those that have examples or words, sorted."""
    topics = sorted({row.topic for row in rows if row.topic and row.label in _STARTS})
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
