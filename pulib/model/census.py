"""Count a corpus's rows, its empty texts and its repeated ids, with no shuffle."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from pulib.learn.corpus import add
from pulib.text.documents import Documents
from pulib.text.tokenizer import NO_TEXT

IDS_COUNTED = 4_000_000
_ALL_HASHES = 2**64 - 1


@dataclass(frozen=True)
class IdSample:
    """The hashes of all ids under a ceiling, which falls whenever there are too many."""

    hashes: np.ndarray
    ceiling: int = _ALL_HASHES
    share: int = IDS_COUNTED  # How many of them one task may send.

    def __add__(self, other: "IdSample") -> "IdSample":
        hashes, ceiling = np.append(self.hashes, other.hashes), min(self.ceiling, other.ceiling)
        return IdSample(*_at_most(IDS_COUNTED, hashes, ceiling), min(self.share, other.share))

    def __reduce__(self) -> tuple[type, tuple[np.ndarray, int]]:
        """It is pickled as it leaves its task, so that is where it is cut to its share."""
        return IdSample, _at_most(self.share, self.hashes, self.ceiling)

    def repeats(self) -> int:
        """Rows whose id an earlier row has: exact within the limit, and estimated past it."""
        return round((len(self.hashes) - len(np.unique(self.hashes))) * 2**64 / (self.ceiling + 1))


def _at_most(limit: int, hashes: np.ndarray, ceiling: int) -> tuple[np.ndarray, int]:
    hashes = hashes[hashes <= ceiling]
    if len(hashes) > limit:
        ceiling = int(np.partition(hashes, limit // 2)[limit // 2])
    return hashes[hashes <= ceiling], ceiling


class Additive:
    """A dataclass that adds field by field."""

    def __add__(self, other: Any) -> Any:
        names = [field.name for field in fields(other)]
        return type(self)(*(add(getattr(self, name), getattr(other, name)) for name in names))


@dataclass(frozen=True)
class Census(Additive):
    documents: int
    empty: int
    ids: IdSample

    @staticmethod
    def of(documents: Documents, id_limit: int) -> "Census":
        ids = IdSample(documents.rows["id_hash"].to_numpy().view(np.uint64), _ALL_HASHES, id_limit)
        return Census(len(documents), int((documents.counted.digests == NO_TEXT).sum()), ids)

    @staticmethod
    def nothing() -> "Census":
        return Census(0, 0, IdSample(np.array([], np.uint64)))
