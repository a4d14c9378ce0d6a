"""Count a corpus's rows, its empty texts and its repeated ids, with no shuffle."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from pulib.learn.corpus import add
from pulib.text.documents import Documents
from pulib.text.tokenizer import NO_TEXT

_ALL_HASHES = 2**64 - 1


@dataclass(frozen=True)
class IdSample:
    """The hashes of all ids under a ceiling, which falls whenever there are more than `limit`."""

    hashes: np.ndarray
    ceiling: int
    limit: int

    def __add__(self, other: "IdSample") -> "IdSample":
        ceiling, limit = min(self.ceiling, other.ceiling), max(self.limit, other.limit)
        hashes = np.concatenate([self.hashes, other.hashes])
        distinct = np.unique(hashes[hashes <= ceiling]) if len(hashes) > limit else ()
        if len(distinct) > limit:
            ceiling = int(distinct[limit // 2])
        return IdSample(hashes[hashes <= ceiling], ceiling, limit)

    def repeats(self) -> int:
        """Rows whose id an earlier row has: exact within the limit, and estimated past it."""
        return round((len(self.hashes) - len(np.unique(self.hashes))) * 2**64 / (self.ceiling + 1))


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
        return Census(0, 0, IdSample(np.array([], np.uint64), _ALL_HASHES, 0))
