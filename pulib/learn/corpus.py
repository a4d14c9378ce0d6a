"""What a method learns from: a few labelled documents, and passes over many unlabeled ones."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.block import Block, Label
from pulib.learn.hashing import uniform
from pulib.learn.shortlist import Shortlist

Summary = TypeVar("Summary")

# A rarer term says nothing of a topic, and may be a name or a number that a model must not leak.
FEWEST_DOCUMENTS = 3


@dataclass(frozen=True)
class TermStatistics:
    """Sums over all training documents, labelled and unlabeled."""

    occurrences: np.ndarray  # Of each term of the vocabulary.
    document_frequency: np.ndarray
    total_occurrences: float  # Of all terms, in the vocabulary or not.
    documents: int

    def take(self, terms: np.ndarray) -> "TermStatistics":
        sums = self.occurrences[terms], self.document_frequency[terms]
        return TermStatistics(*sums, self.total_occurrences, self.documents)


class Corpus(ABC):
    """For one topic, the other topics' examples count as unlabeled.

    No unlabeled document is empty, and none is a copy of a labelled one.
    """

    def __init__(self, labelled: Block, terms: TermStatistics) -> None:
        self.labelled = labelled.take(np.argsort(labelled.keys, kind="stable"))
        self.terms = terms
        self.topics: int = labelled.labels.shape[1]
        self.unlabeled_count = terms.documents - len(labelled)
        self.passes = 0

    def scan(self, summarize: Callable[[Block], Summary]) -> Summary:
        """One pass: the sum (see `add`) of `summarize` over the blocks of unlabeled documents.

        `summarize` may be pickled and run elsewhere, so it must not refer to the corpus.
        """
        self.passes += 1
        return self._scan(summarize)

    def scan_all(self, summarize: Callable[[Block], Summary]) -> Summary:
        """One pass that takes in the labelled documents too."""
        return add(self.scan(summarize), summarize(self.labelled))

    def sample(self, size: int, seed: int) -> Shortlist:
        """A uniform sample of at most `size` distinct unlabeled documents, in random order."""
        share = 1.1 * size / max(self.unlabeled_count, 1)

        def draw(block: Block) -> Shortlist:
            ranks = uniform(block.keys, seed)
            return Shortlist.of(block, ranks, ranks < share, size)

        return self.scan(draw)

    @abstractmethod
    def _scan(self, summarize: Callable[[Block], Summary]) -> Summary: ...


class MemoryCorpus(Corpus):
    def __init__(
        self, labelled: Block, unlabeled: Sequence[Block], terms: TermStatistics | None = None
    ) -> None:
        """Give `terms` if the documents hold more than the blocks' vocabulary."""
        super().__init__(labelled, terms or _statistics([labelled, *unlabeled]))
        self._blocks = unlabeled

    @staticmethod
    def of(counts: csr_array, labels: np.ndarray) -> "MemoryCorpus":
        """From one matrix, and its labels as documents by topics."""
        block = Block.labelled(counts, labels)
        filled = np.diff(counts.indptr) > 0
        known = (block.labels != Label.UNLABELED).any(axis=1) & filled
        rest = filled & ~np.isin(block.keys, block.keys[known])
        return MemoryCorpus(block.take(known), [block.take(rest)])

    def narrowed(self, terms: np.ndarray) -> "MemoryCorpus":
        """Over just these terms of the vocabulary."""
        labelled, *unlabeled = (
            Block.labelled(block.counts[:, terms], block.labels)
            for block in (self.labelled, *self._blocks)
        )
        return MemoryCorpus(labelled, unlabeled, self.terms.take(terms))

    def _scan(self, summarize: Callable[[Block], Summary]) -> Summary:
        return total([summarize(block) for block in self._blocks])


def _statistics(blocks: Sequence[Block]) -> TermStatistics:
    width = blocks[0].counts.shape[1]
    occurrences = total([block.counts.sum(axis=0, dtype=float) for block in blocks])
    frequency = total([np.bincount(block.counts.indices, minlength=width) for block in blocks])
    return TermStatistics(occurrences, frequency, occurrences.sum(), sum(map(len, blocks)))


def add(left: Any, right: Any) -> Any:
    """Merge two summaries: lists and tuples item by item, and anything else with +.

    >>> add([(1, 2.0)], [(3, 4.0)])
    [(4, 6.0)]
    """
    if isinstance(left, list | tuple):
        return type(left)(map(add, left, right))
    return left + right


def total(summaries: Iterable[Summary]) -> Summary:
    """The sum of one or more summaries."""
    return reduce(add, summaries)
