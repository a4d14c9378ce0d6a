"""Choose a topic's questions in a corpus of any size, as `Search.next` does in memory."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from pulib.learn.fit import Scorer
from pulib.learn.hashing import content_keys
from pulib.learn.questions import candidates_for
from pulib.model.predictions import Predictions
from pulib.model.questions import Questioner


@dataclass(frozen=True)
class Candidates:
    """At most `limit` documents of distinct content, in order. They add up block by block."""

    counts: csr_array
    keys: np.ndarray  # `content_keys`.
    texts: np.ndarray  # A hash by which to fetch each.
    ranks: np.ndarray
    limit: int

    def __add__(self, other: "Candidates") -> "Candidates":
        pairs = ((self.keys, other.keys), (self.texts, other.texts), (self.ranks, other.ranks))
        keys, texts, ranks = (np.append(*pair) for pair in pairs)
        counts = vstack([self.counts, other.counts], format="csr")
        return Candidates(counts, keys, texts, ranks, self.limit).first(np.arange(len(keys)))

    def first(self, rows: np.ndarray) -> "Candidates":
        """Of copies, the least text stands for all, so that row order makes no difference."""
        rows = rows[np.argsort(self.texts[rows])]
        rows = rows[np.unique(self.keys[rows], return_index=True)[1]]
        rows = rows[np.argsort(self.ranks[rows], kind="stable")[: self.limit]]
        parts = (self.keys[rows], self.texts[rows], self.ranks[rows])
        return Candidates(self.counts[rows], *parts, self.limit)


@dataclass(frozen=True)
class Asking:
    number: int
    questioner: Questioner
    size: int
    spare: int  # How many candidates an audit may take away.

    def candidates(self, predictions: Predictions, texts: np.ndarray) -> Candidates:
        """From one block."""
        keys = content_keys(predictions.counts)
        ranks = self.questioner.ranks(predictions.scores[:, self.number], keys)
        limit = candidates_for(self.size) + self.spare
        everything = Candidates(predictions.counts, keys, texts, ranks, limit)
        return everything.first(np.flatnonzero(predictions.open[:, self.number]))

    def questions(self, found: Candidates, scorer: Scorer, audited: list[int]) -> list[int]:
        """The hashes of their texts."""
        rows = np.flatnonzero(~np.isin(found.texts, audited))
        chosen = self.questioner.choose(scorer, found.counts, rows, found.ranks[rows], self.size)
        return found.texts[chosen].tolist()
