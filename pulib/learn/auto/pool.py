"""The documents that `auto` holds in memory: bounded, however large the corpus.

A small corpus is its own pool. Of a large one, the pool has the best-scoring documents in full, a
thinning share of those below them, and a uniform draw of the rest.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.block import Block, Label
from pulib.learn.corpus import Corpus
from pulib.learn.hashing import uniform
from pulib.learn.shortlist import Shortlist

Score = Callable[[csr_array], np.ndarray]  # From counts to documents by topics.

_DOCUMENTS = 40_000
_NONZEROS = 3_000_000
_LABELS_OF_A_KIND = 2_500  # For one topic.
_LABELS_OF_A_KIND_IN_ALL = 10_000
# Where copies disagree, the last wins: a known negative, or else an example.
_KINDS = sorted(filter(None, Label), key=lambda label: (-abs(label), -label))
_SURE_RANK = 5  # A draw tells little of the scores above its fifth best.
_BEYOND = 10  # There, the logarithm of rank is taken to fall by this for each unit of score.


@dataclass(frozen=True)
class Pool:
    block: Block  # Distinct documents, in the order of their keys.
    copies: np.ndarray  # How many unlabeled rows of the corpus hold each.
    inclusion: np.ndarray  # The chance that each had of being here.

    @staticmethod
    def sample(corpus: Corpus, seed: int) -> "Pool":
        """One pass: a uniform draw of the corpus, with its labelled documents."""
        drawn = _draw(corpus, seed)
        share = min(drawn.copies.sum() / corpus.unlabeled_count, 1)
        pool = Pool(drawn.block, drawn.copies, np.full(len(drawn.block), share))
        return pool.with_labels(corpus.labelled, seed)

    @property
    def is_whole_corpus(self) -> bool:
        return bool((self.inclusion == 1).all())

    @property
    def stands_for(self) -> np.ndarray:
        """How many unlabeled rows of the corpus each document represents."""
        return self.copies / self.inclusion

    def with_labels(self, labelled: Block, seed: int) -> "Pool":
        labelled = _bounded(labelled, seed)
        return Pool(labelled, np.zeros(len(labelled)), np.ones(len(labelled))) + self

    def with_top(self, corpus: Corpus, score: Score, seed: int) -> "Pool":
        """One pass: half of this uniform draw makes way for the corpus's best by `score`."""
        drawn = np.flatnonzero(~self.block.labels.any(axis=1))
        if not len(drawn):
            return self
        share, limit = self.inclusion[drawn[0]], len(drawn) // 2 + 1
        depth = _Depth.of(score, self.block.counts[drawn], share, limit)
        top = corpus.scan(partial(_top, depth, limit, seed))
        cut = top.ranks[-1] if len(top.block) == limit else np.inf

        def graded(block: Block, copies: np.ndarray) -> Pool:
            return Pool(block, copies, np.maximum(depth.inclusion(block, cut), share / 2))

        kept = drawn[np.argsort(uniform(self.block.keys[drawn], seed))[:limit]]
        known = self._take(np.setdiff1d(np.arange(len(self.block)), drawn))
        bulk = graded(self.block.take(kept), self.copies[kept])
        return known + graded(top.block, top.copies) + bulk

    def __add__(self, other: "Pool") -> "Pool":
        """The documents of both, each once and with all its labels."""
        block = Block.stack([self.block, other.block])
        _, first, place = np.unique(block.keys, return_index=True, return_inverse=True)
        copies, inclusion = np.zeros(len(first)), np.zeros(len(first))
        np.maximum.at(copies, place, np.append(self.copies, other.copies))
        np.maximum.at(inclusion, place, np.append(self.inclusion, other.inclusion))
        merged = replace(block.take(first), labels=_merged_labels(block.labels, place))
        return Pool(merged, copies, inclusion)

    def _take(self, rows: np.ndarray) -> "Pool":
        return Pool(self.block.take(rows), self.copies[rows], self.inclusion[rows])


@dataclass(frozen=True)
class _Depth:
    """How far down its best topic's ranking a document is, as a uniform draw's scores tell."""

    score: Score
    drawn: np.ndarray  # The draw's scores: topics by documents, each topic's ascending.
    unit: float  # The depth of one place in the draw. Down to a depth of 1, all are wanted.

    @staticmethod
    def of(score: Score, counts: csr_array, share: float, limit: int) -> "_Depth":
        drawn = np.sort(score(counts).T)
        return _Depth(score, drawn, len(drawn) / share / limit)

    def __call__(self, block: Block) -> np.ndarray:
        size = self.drawn.shape[1]
        places = []
        for drawn, scores in zip(self.drawn, self.score(block.counts).T, strict=True):
            beyond = np.maximum(scores - drawn[-min(_SURE_RANK, size)], 0)
            place = np.maximum(size - np.searchsorted(drawn, scores), _SURE_RANK)
            places.append(place * np.exp(-_BEYOND * beyond))
        return self.unit * np.min(places, axis=0)

    def ceilings(self, depths: np.ndarray) -> np.ndarray:
        """The priority up to which each is a candidate. Above the draw's best, all are."""
        return np.where(depths < _SURE_RANK * self.unit, np.inf, 1)

    def inclusion(self, block: Block, cut: float) -> np.ndarray:
        depths = self(block)
        return np.minimum(np.minimum(self.ceilings(depths), cut) / depths**2, 1)


def _top(depth: _Depth, limit: int, seed: int, block: Block) -> Shortlist:
    """Priority sampling: a document's chance falls with the square of its depth."""
    depths = depth(block)
    priorities = uniform(block.keys, seed) * depths**2
    return Shortlist.of(block, priorities, priorities < depth.ceilings(depths), limit)


def _draw(corpus: Corpus, seed: int) -> Shortlist:
    terms_each = corpus.terms.document_frequency.sum() / corpus.terms.documents
    wanted = asked = max(1, min(_DOCUMENTS, int(_NONZEROS / max(terms_each, 1))))
    while True:
        drawn = corpus.sample(asked, seed)
        if asked >= corpus.unlabeled_count or len(drawn.block) >= wanted / 2:
            return drawn
        # The corpus is mostly copies, and a draw holds only one of each.
        asked = asked * wanted // (len(drawn.block) + 1) + 1


def _merged_labels(labels: np.ndarray, place: np.ndarray) -> np.ndarray:
    merged = np.zeros((place.max(initial=-1) + 1, labels.shape[1]), np.int8)
    for kind in _KINDS:
        rows, topics = np.nonzero(labels == kind)
        merged[place[rows], topics] = kind
    return merged


def _bounded(labelled: Block, seed: int) -> Block:
    """The labelled documents, or a draw of each kind where there are very many."""
    limit = min(_LABELS_OF_A_KIND, _LABELS_OF_A_KIND_IN_ALL // labelled.labels.shape[1])
    shuffled = labelled.take(np.argsort(uniform(labelled.keys, seed), kind="stable"))
    given = [shuffled.labels == kind for kind in _KINDS]
    return shuffled.take(np.any([each & (each.cumsum(axis=0) <= limit) for each in given], (0, 2)))
