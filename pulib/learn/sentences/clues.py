"""The paper's clue words: two rankings of the training words, and five ways to pick from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.sentences.data import Sentences
from pulib.learn.svm import fit_svm
from pulib.learn.weighting import weigh
from pulib.settings.sentences import ClueScope, ClueSet

UNSEEN = -1
_SLOPE = 0.2


@dataclass(frozen=True)
class Clues:
    """The `top` best and `bottom` worst words: of the whole ranking, or within each sentence."""

    ranks: np.ndarray  # Of each word, from 0; UNSEEN for one that no training sentence holds.
    top: int
    bottom: int
    scope: ClueScope

    @property
    def words(self) -> np.ndarray:
        """Which words can be clues."""
        seen = self.ranks != UNSEEN
        return seen & self._at_an_end(self.ranks, seen.sum()) if self.scope == "list" else seen

    @property
    def clue_count(self) -> int | None:
        """The paper's N. None if every word is kept."""
        return (
            None
            if self.top == len(self.ranks) and not self.bottom
            else (self.top + self.bottom) // 2
        )

    def keep(self, counts: csr_array) -> csr_array:
        """The counts of the clue words alone."""
        counts = _keep_entries(counts, self.words[counts.indices])
        if self.scope == "list":
            return counts
        lengths = np.diff(counts.indptr)
        rows = np.repeat(np.arange(len(lengths)), lengths)
        places = np.empty_like(rows)
        places[np.argsort(rows * len(self.ranks) + self.ranks[counts.indices])] = range(len(rows))
        return _keep_entries(counts, self._at_an_end(places - counts.indptr[rows], lengths[rows]))

    def _at_an_end(self, places: np.ndarray, total: np.ndarray) -> np.ndarray:
        return (places < self.top) | (places >= total - self.bottom)


@dataclass(frozen=True)
class WordScores:
    """How strongly each word of some labelled sentences points to the role."""

    sentences: Sentences
    role: np.ndarray
    cost: float

    @cached_property
    def association(self) -> np.ndarray:
        """The paper's Table 1: SMART's pivoted measure, with words and sentences swapped."""
        counts, holders = self.sentences.counts, self.sentences.holders
        seen = holders > 0
        damped = counts[self.role].astype(float)
        damped.data = 1 + np.log(damped.data)
        idf = np.log(seen.sum() / np.maximum(np.diff(damped.indptr), 1))
        mean = holders[seen].mean()
        pivoted = mean + _SLOPE * (holders - mean)
        burstiness = np.maximum(counts.sum(axis=0), 1) / np.maximum(holders, 1)
        return (idf @ damped) / (pivoted * (1 + np.log(burstiness)))

    @cached_property
    def svm(self) -> np.ndarray:
        """Its Tables 2 and 3: the weights of a linear SVM on all words."""
        signs = np.where(self.role, 1, -1)
        return fit_svm(unit_length(self.sentences.counts), signs, self.cost)[:-1]

    def best_first(self, scores: np.ndarray) -> np.ndarray:
        seen = np.flatnonzero(self.sentences.holders)
        return seen[np.argsort(-scores[seen], kind="stable")]

    def clues(self, clue_set: ClueSet, n: int, scope: ClueScope) -> Clues:
        size = self.sentences.counts.shape[1]
        order = self.best_first(self.association if clue_set == "association" else self.svm)
        ranks = np.full(size, UNSEEN)
        ranks[order] = np.arange(len(order))
        top, bottom = {
            "all": (size, 0),
            "association": (2 * n, 0),
            "positive": (2 * n, 0),
            "negative": (0, 2 * n),
            "both": (n, n),
        }[clue_set]
        return Clues(ranks, top, bottom, scope)


def unit_length(counts: csr_array) -> csr_array:
    """What the paper's SVMs see."""
    return weigh(counts, np.ones(counts.shape[1], np.float32))


def _keep_entries(counts: csr_array, kept: np.ndarray) -> csr_array:
    indptr = np.append(0, np.cumsum(kept))[counts.indptr]
    return csr_array((counts.data[kept], counts.indices[kept], indptr), shape=counts.shape)
