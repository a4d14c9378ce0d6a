"""The documents whose verdict a person gave, as a model remembers them: by hash, with no text."""

from dataclasses import dataclass, field, fields, replace
from functools import partial

import numpy as np

from pulib.learn.block import Label
from pulib.model.archive import Archive
from pulib.model.examples import Examples
from pulib.model.identity import Identities

_none = partial(np.zeros, 0, np.int64)


@dataclass(frozen=True)
class Known:
    """Of one topic. The first four hold a digest for each distinct text."""

    examples: np.ndarray = field(default_factory=_none)
    negatives: np.ndarray = field(default_factory=_none)
    yes: np.ndarray = field(default_factory=_none)  # Answers, an audit's among them.
    no: np.ndarray = field(default_factory=_none)
    example_keys: np.ndarray = field(default_factory=_none)  # `Identities.keys`.
    negative_keys: np.ndarray = field(default_factory=_none)

    @staticmethod
    def of(examples: Examples, topic: int) -> "Known":
        digests, labels = examples.documents.counted.digests, examples.labels[:, topic]
        given = (Label.EXAMPLE, Label.NEGATIVE)
        kinds = (*given, (Label.YES, Label.PICKED), (Label.NO, Label.PICKED_NO))
        keys = (examples.keys_of(topic, kind) for kind in given)
        return Known(*(digests[np.isin(labels, kind)] for kind in kinds), *keys)

    @property
    def answers(self) -> int:
        return len(self.yes) + len(self.no)

    def answered(self, yes: np.ndarray, no: np.ndarray) -> "Known":
        """With these answers too. They replace earlier answers, but no example or negative."""
        given = np.append(self.examples, self.negatives)
        return replace(
            self,
            yes=np.setdiff1d(np.append(self.yes, yes), np.append(given, no)),
            no=np.setdiff1d(np.append(self.no, no), np.append(given, yes)),
        )

    def labels(self, documents: Identities) -> np.ndarray:
        """The `Label` of each document."""
        names, examples, negatives = documents.digests, self.examples, self.negatives
        if len(self.example_keys):  # Format 1 has none, and goes by the exact text.
            names, examples, negatives = documents.keys, self.example_keys, self.negative_keys
        found = {
            Label.EXAMPLE: np.isin(names, examples),
            Label.NEGATIVE: np.isin(names, negatives),
            Label.YES: np.isin(documents.digests, self.yes),
            Label.NO: np.isin(documents.digests, self.no),
        }
        return np.select(list(found.values()), list(found)).astype(np.int8)

    def arrays(self, prefix: str) -> dict[str, np.ndarray]:
        return {key: getattr(self, name) for name, key in _stored_names(prefix).items()}

    @staticmethod
    def load(archive: Archive, prefix: str) -> "Known":
        """Format 1 has no answers: it holds them as examples and negatives."""
        keys = _stored_names(prefix)
        return Known(**{name: archive.arrays.get(key, _none()) for name, key in keys.items()})


def _stored_names(prefix: str) -> dict[str, str]:
    names = {each.name: each.name for each in fields(Known)} | {"examples": "positives"}
    return {name: f"{prefix}.{stored}" for name, stored in names.items()}
