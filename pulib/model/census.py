"""Count a corpus's rows, its empty texts and its repeated ids, with no shuffle."""

from collections import Counter
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import pyarrow as pa

from pulib.learn.corpus import add
from pulib.text.documents import Documents
from pulib.text.embeddings import has_embedding
from pulib.text.tokenizer import NO_TEXT

IDS_COUNTED = 4_000_000
_ALL_HASHES = 2**64 - 1


@dataclass(frozen=True)
class IdSample:
    """The hashes of all ids under a ceiling, which falls whenever a task has too many."""

    parts: tuple[np.ndarray, ...]  # Left apart, so that adding thousands of tasks copies nothing.
    ceiling: int = _ALL_HASHES
    share: int = IDS_COUNTED  # How many of them one task may send.
    counted: int = 0  # The repeats that are no longer among the hashes.

    @staticmethod
    def of(rows: pa.Table, share: int) -> "IdSample":
        return IdSample((rows["id_hash"].to_numpy().astype(np.uint64),), share=share)

    def __add__(self, other: "IdSample") -> "IdSample":
        ceiling, share = min(self.ceiling, other.ceiling), min(self.share, other.share)
        return IdSample(self.parts + other.parts, ceiling, share, self.counted + other.counted)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """It is pickled as it leaves its task, so that is where it is cut to its share."""
        distinct, repeats = self._settled()
        ceiling = int(distinct[self.share]) - 1 if len(distinct) > self.share else self.ceiling
        return IdSample, ((distinct[: self.share],), ceiling, IDS_COUNTED, repeats)

    def repeats(self) -> int:
        """Rows whose id an earlier row has: exact within the limit, and estimated past it."""
        return self._settled()[1]

    def _settled(self) -> tuple[np.ndarray, int]:
        hashes = np.concatenate([np.array([], np.uint64), *self.parts])
        distinct, rows = np.unique(hashes[hashes <= self.ceiling], return_counts=True)
        return distinct, self.counted + round(int((rows - 1).sum()) * 2**64 / (self.ceiling + 1))


class Additive:
    """A dataclass that adds field by field."""

    def __add__(self, other: Any) -> Any:
        names = [each.name for each in fields(other)]
        return type(self)(*(add(getattr(self, name), getattr(other, name)) for name in names))


@dataclass(frozen=True)
class Census(Additive):
    documents: int
    empty: int
    ids: IdSample
    # The documents that have text and an embedding, by its length.
    embedded: Counter[int] = field(default_factory=Counter)

    @staticmethod
    def of(documents: Documents, id_limit: int) -> "Census":
        ids = IdSample.of(documents.rows, id_limit)
        empty, embeddings = documents.counted.digests == NO_TEXT, documents.counted.embeddings
        embedded = +Counter({embeddings.shape[1]: int(has_embedding(embeddings)[~empty].sum())})
        return Census(len(documents), int(empty.sum()), ids, embedded)

    @staticmethod
    def nothing() -> "Census":
        return Census(0, 0, IdSample(()))
