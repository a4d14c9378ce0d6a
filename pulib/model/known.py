"""The documents whose verdict a person gave, as a model remembers them: by hash, with no text."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from pulib.learn.block import Label
from pulib.model.archive import Archive
from pulib.model.examples import Examples
from pulib.model.identity import Identities

_STORED_AS = {"examples": "positives", "negatives": "negatives", "yes": "yes", "no": "no"}
_none = partial(np.zeros, 0, np.int64)


@dataclass(frozen=True)
class Known:
    """Of one topic. Each array holds the digests of distinct texts."""

    examples: np.ndarray = field(default_factory=_none)
    negatives: np.ndarray = field(default_factory=_none)
    yes: np.ndarray = field(default_factory=_none)  # Answers, an audit's among them.
    no: np.ndarray = field(default_factory=_none)

    @staticmethod
    def of(examples: Examples, topic: int) -> "Known":
        digests, labels = examples.documents.counted.digests, examples.labels[:, topic]
        kinds = (Label.EXAMPLE, Label.NEGATIVE, Label.YES, Label.NO)
        return Known(*(digests[labels == kind] for kind in kinds))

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
        kinds = {
            Label.EXAMPLE: self.examples,
            Label.NEGATIVE: self.negatives,
            Label.YES: self.yes,
            Label.NO: self.no,
        }
        found = [np.isin(documents.digests, digests) for digests in kinds.values()]
        return np.select(found, list(kinds)).astype(np.int8)

    def arrays(self, prefix: str) -> dict[str, np.ndarray]:
        return {f"{prefix}.{key}": getattr(self, name) for name, key in _STORED_AS.items()}

    @staticmethod
    def load(archive: Archive, prefix: str) -> "Known":
        """Format 1 has no answers: it holds them as examples and negatives."""
        keys = {name: f"{prefix}.{key}" for name, key in _STORED_AS.items()}
        return Known(**{name: archive.arrays.get(key, _none()) for name, key in keys.items()})
