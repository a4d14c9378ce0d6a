"""Choose the documents that a person should read: those that teach most, and a random audit."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pulib.learn.hashing import uniform
from pulib.learn.top_k import TopK

_LEAST_PIVOT = 20
# Bell curves over the logarithm of rank: a share of the teaching rows, a centre as a multiple of
# the pivot, and a spread. Borderline rows sharpen the model; deep ones show it what it has missed.
_BORDERLINE, _DEEP = (0.8, 0.95, 0.12), (0.2, 2.5, 0.6)
_MOST_STRATA, _ROWS_FOR_A_STRATUM = 8, 10
_AUDIT_SHARE_ABOVE = 0.35
_LEAST_IN_STRATUM = 2


def lowest_keys(keys: np.ndarray, priorities: np.ndarray, limit: int) -> TopK[np.ndarray]:
    """The keys of the `limit` lowest priorities. Ties are copies."""
    return TopK.select(keys, priorities, limit, priorities, np.ones(len(keys)))


class Pick(NamedTuple):
    """An audit row."""

    key: int
    stratum: int
    stratum_size: int
    copies: int  # How many of the rows that were drawn hold this text.


@dataclass(frozen=True)
class Plan:
    """How to draw one topic's rows, given the spread of its scores."""

    scores: np.ndarray  # Ascending.
    ranks: np.ndarray  # How many documents lie above each of `scores`.
    pivot: float  # The rank at which the topic is believed to give out.
    cuts: np.ndarray  # The scores between the audit's strata, ascending.
    quotas: np.ndarray  # The audit rows of each stratum.
    teach: int
    seed: int

    @staticmethod
    def of(
        edges: np.ndarray, counts: np.ndarray, threshold: float, teach: int, audit: int, seed: int
    ) -> "Plan":
        """From a histogram of the scores of the documents that have no label yet."""
        ranks = counts.sum() - np.append(0, counts.cumsum())
        pivot = max(float(np.interp(threshold, edges, ranks)), _LEAST_PIVOT)
        cuts = np.unique(np.searchsorted(-ranks, -_cut_ranks(pivot, ranks[0], audit)))
        sizes = -np.diff(np.concatenate([ranks[:1], ranks[cuts], [0]]))
        quotas = _allocate(sizes, np.append(ranks[cuts], 0) < 0.75 * pivot, audit)
        return Plan(edges, ranks, pivot, edges[cuts], quotas, teach, seed)

    def draw(self, scores: np.ndarray, texts: np.ndarray, ids: np.ndarray) -> "Draw":
        """From one block. `texts` and `ids` are 64-bit hashes, and the texts' become the keys."""
        strata = np.searchsorted(self.cuts, scores)
        # The audit draws rows, not texts, since a text with many copies counts many times.
        chance = uniform((texts ^ ids).view(np.uint64), self.seed)
        audit = [
            lowest_keys(texts[strata == stratum], chance[strata == stratum], quota)
            for stratum, quota in enumerate(self.quotas)
        ]
        candidates = self.teach + self.quotas.sum()  # The audit may take some of them.
        teaching = lowest_keys(texts, self._teaching_priorities(scores, texts), candidates)
        return Draw(teaching, self.teach, audit, np.bincount(strata, minlength=len(audit)))

    def _teaching_priorities(self, scores: np.ndarray, texts: np.ndarray) -> np.ndarray:
        """A weighted draw without replacement, by the Gumbel trick."""
        log_rank = np.log1p(np.interp(scores, self.scores, self.ranks)) - np.log(self.pivot)
        log_density = np.logaddexp(_log_bell(log_rank, *_BORDERLINE), _log_bell(log_rank, *_DEEP))
        noise = np.log(-np.log1p(-uniform(texts.view(np.uint64), self.seed + 1)))
        return noise - log_density + log_rank


@dataclass(frozen=True)
class Draw:
    """What a plan draws. The draws from a corpus's blocks add up to the draw from all of it."""

    candidates: TopK[np.ndarray]
    teach: int
    strata: list[TopK[np.ndarray]]
    sizes: np.ndarray

    def __add__(self, other: "Draw") -> "Draw":
        strata = [ours + theirs for ours, theirs in zip(self.strata, other.strata, strict=True)]
        return Draw(
            self.candidates + other.candidates, self.teach, strata, self.sizes + other.sizes
        )

    def audit(self) -> list[Pick]:
        return [
            Pick(key, stratum, int(self.sizes[stratum]), copies)
            for stratum, drawn in enumerate(self.strata)
            for key, copies in Counter(drawn.items.tolist()).items()
        ]

    def chosen(self) -> list[int]:
        return [*self.teaching(), *(pick.key for pick in self.audit())]

    def teaching(self) -> list[int]:
        audited = {pick.key for pick in self.audit()}
        candidates = dict.fromkeys(self.candidates.items.tolist())
        return [key for key in candidates if key not in audited][: self.teach]


def _log_bell(log_rank: np.ndarray, share: float, centre: float, spread: float) -> np.ndarray:
    return np.log(share / spread) - ((log_rank - np.log(centre)) / spread) ** 2 / 2


def _cut_ranks(pivot: float, documents: int, rows: int) -> np.ndarray:
    """Half the pivot, the pivot, and then even steps of the logarithm of rank."""
    below = int(np.clip(rows // _ROWS_FOR_A_STRATUM, 3, _MOST_STRATA)) - 2
    steps = np.geomspace(pivot, max(documents, pivot), below, endpoint=False)
    return np.append(pivot / 2, steps)


def _allocate(sizes: np.ndarray, above: np.ndarray, rows: int) -> np.ndarray:
    """A share for the strata above the pivot, and on each side by the square root of size."""
    shares = np.sqrt(sizes)
    for side, share in ((above, _AUDIT_SHARE_ABOVE), (~above, 1 - _AUDIT_SHARE_ABOVE)):
        shares[side] *= share / max(shares[side].sum(), 1)
    quotas = np.minimum(sizes, _LEAST_IN_STRATUM if rows else 0)
    for _ in range(min(rows, sizes.sum()) - quotas.sum()):
        quotas[np.where(quotas < sizes, shares / (quotas + 0.5), -1).argmax()] += 1
    return quotas
