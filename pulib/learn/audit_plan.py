"""Draw an audit: a random sample within strata of score, the densest near the top."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pulib.learn.hashing import uniform
from pulib.learn.top_k import TopK

_LEAST_PIVOT = 20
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

    cuts: np.ndarray  # The scores between the audit's strata, ascending.
    quotas: np.ndarray  # The audit rows of each stratum.
    seed: int

    @staticmethod
    def of(
        edges: np.ndarray, counts: np.ndarray, threshold: float, audit: int, seed: int
    ) -> "Plan":
        """From a histogram of the scores of the documents that have no label yet."""
        ranks = counts.sum() - np.append(0, counts.cumsum())
        # The rank at which the topic is believed to give out.
        pivot = max(float(np.interp(threshold, edges, ranks)), _LEAST_PIVOT)
        cuts = np.unique(np.searchsorted(-ranks, -_cut_ranks(pivot, ranks[0], audit)))
        sizes = -np.diff(np.concatenate([ranks[:1], ranks[cuts], [0]]))
        quotas = _allocate(sizes, np.append(ranks[cuts], 0) < 0.75 * pivot, audit)
        return Plan(edges[cuts], quotas, seed)

    def draw(self, scores: np.ndarray, texts: np.ndarray, ids: np.ndarray) -> "Draw":
        """From one block. `texts` and `ids` are 64-bit hashes, and the texts' become the keys."""
        strata = np.searchsorted(self.cuts, scores)
        # The audit draws rows, not texts, since a text with many copies counts many times.
        chance = uniform((texts ^ ids).view(np.uint64), self.seed)
        audit = [
            lowest_keys(texts[strata == stratum], chance[strata == stratum], quota)
            for stratum, quota in enumerate(self.quotas)
        ]
        return Draw(audit, np.bincount(strata, minlength=len(audit)))


@dataclass(frozen=True)
class Draw:
    """What a plan draws. The draws from a corpus's blocks add up to the draw from all of it."""

    strata: list[TopK[np.ndarray]]
    sizes: np.ndarray

    def __add__(self, other: "Draw") -> "Draw":
        strata = [ours + theirs for ours, theirs in zip(self.strata, other.strata, strict=True)]
        return Draw(strata, self.sizes + other.sizes)

    def picks(self) -> list[Pick]:
        return [
            Pick(key, stratum, int(self.sizes[stratum]), copies)
            for stratum, drawn in enumerate(self.strata)
            for key, copies in Counter(drawn.items.tolist()).items()
        ]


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
    quotas = np.minimum(sizes, _LEAST_IN_STRATUM)
    for _ in range(min(rows, sizes.sum()) - quotas.sum()):
        quotas[np.where(quotas < sizes, shares / (quotas + 0.5), -1).argmax()] += 1
    return quotas
