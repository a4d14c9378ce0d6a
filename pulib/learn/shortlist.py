"""The first few distinct documents of a corpus by some rank."""

import numpy as np

from pulib.learn.block import Block
from pulib.learn.top_k import TopK


class Shortlist(TopK[Block]):
    """At most `limit` distinct documents, lowest rank first, and how often each one occurs.

    Content breaks ties, so the list is the same however the corpus is cut into blocks.
    """

    @staticmethod
    def of(block: Block, ranks: np.ndarray, eligible: np.ndarray, limit: int) -> "Shortlist":
        return Shortlist.select(block, ranks, limit, block.keys, np.ones(len(block)), eligible)

    @property
    def block(self) -> Block:
        return self.items

    @property
    def copies(self) -> np.ndarray:
        assert self.counts is not None
        return self.counts

    def first(self, size: int) -> tuple[Block, np.ndarray]:
        """The first `size` documents, copies counted, and the copies of each that they include."""
        copies = np.diff(np.minimum(np.cumsum(self.copies), size), prepend=0)
        return self.block.take(copies > 0), copies[copies > 0]
