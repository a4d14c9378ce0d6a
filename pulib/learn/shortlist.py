"""The first few documents of a corpus by some rank, gathered block by block."""

from dataclasses import dataclass

import numpy as np

from pulib.learn.block import Block


@dataclass(frozen=True)
class Shortlist:
    """At most `limit` distinct documents, lowest rank first, and how often each one occurs.

    Content breaks ties, so the list is the same however the corpus is cut into blocks.
    """

    block: Block
    ranks: np.ndarray
    copies: np.ndarray
    limit: int

    @staticmethod
    def of(block: Block, ranks: np.ndarray, eligible: np.ndarray, limit: int) -> "Shortlist":
        return _shorten(block, ranks, eligible.astype(np.int64), limit)

    def first(self, size: int) -> tuple[Block, np.ndarray]:
        """The first `size` documents, copies counted, and the copies of each that they include."""
        copies = np.diff(np.minimum(np.cumsum(self.copies), size), prepend=0)
        return self.block.take(copies > 0), copies[copies > 0]

    def __add__(self, other: "Shortlist") -> "Shortlist":
        return _shorten(
            Block.stack([self.block, other.block]),
            np.concatenate([self.ranks, other.ranks]),
            np.concatenate([self.copies, other.copies]),
            self.limit,
        )


def _shorten(block: Block, ranks: np.ndarray, copies: np.ndarray, limit: int) -> Shortlist:
    rows = np.flatnonzero(copies)
    _, first, group = np.unique(block.keys[rows], return_index=True, return_inverse=True)
    totals = np.bincount(group, copies[rows], len(first)).astype(np.int64)
    order = np.argsort(ranks[rows[first]], kind="stable")[:limit]
    kept = rows[first[order]]
    return Shortlist(block.take(kept), ranks[kept], totals[order], limit)
