"""The first few items of a corpus by some rank, gathered block by block."""

from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

import numpy as np

Items = TypeVar("Items")


@dataclass(frozen=True)
class TopK(Generic[Items]):
    """At most `limit` items, lowest rank first. The sum of two is the top of their union.

    The items are an array, or anything with `take` and `stack`, such as a `Block`.

    >>> first = TopK.select(np.array(["a", "b"]), np.array([3, 1]), limit=2)
    >>> (first + TopK.select(np.array(["c"]), np.array([2]), limit=2)).items.tolist()
    ['b', 'c']
    """

    items: Items
    ranks: np.ndarray
    limit: int
    keys: np.ndarray | None  # Break ties, so that the cut into blocks makes no difference.
    counts: np.ndarray | None  # If given, the items of one key are one item, and these add up.

    @classmethod
    def select(
        cls,
        items: Any,
        ranks: np.ndarray,
        limit: int,
        keys: np.ndarray | None = None,
        counts: np.ndarray | None = None,
        eligible: np.ndarray | None = None,
    ) -> Self:
        rows = np.arange(len(ranks)) if eligible is None else np.flatnonzero(eligible)
        if keys is not None and counts is not None:
            _, first, group = np.unique(keys[rows], return_index=True, return_inverse=True)
            counts = np.bincount(group, counts[rows], len(first)).astype(np.int64)
            rows = rows[first]
        elif keys is not None:
            rows = rows[np.argsort(keys[rows], kind="stable")]
        order = np.argsort(ranks[rows], kind="stable")[:limit]
        kept = rows[order]
        return cls(items.take(kept), ranks[kept], limit, _at(keys, kept), _at(counts, order))

    def __add__(self, other: Self) -> Self:
        return self.select(
            _join(self.items, other.items),
            _join(self.ranks, other.ranks),
            self.limit,
            _join(self.keys, other.keys),
            _join(self.counts, other.counts),
        )


def _at(values: np.ndarray | None, rows: np.ndarray) -> np.ndarray | None:
    return None if values is None else values[rows]


def _join(left: Any, right: Any) -> Any:
    if isinstance(left, np.ndarray):
        return np.concatenate([left, right])
    return None if left is None else left.stack([left, right])
