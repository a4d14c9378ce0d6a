"""Choose the documents that a person should read next.

`priorities` picks candidates from any number of documents, block by block. `choose` then picks
among the candidates, in memory.
"""

from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.auto.copies import copy_groups
from pulib.learn.auto.scorer import AutoScorer
from pulib.learn.fit import Scorer
from pulib.learn.hashing import uniform

Order = Literal["teach", "best"]

_FOCUS = 3  # How closely the questions keep to an even chance.
_CHOICE = 16  # Candidates for each question.
_MOST_COMPARED = 50  # Further questions are taken as they were drawn.
_ANSWER_NOISE = 0.4


def candidates_for(size: int) -> int:
    return 2 * size + (_CHOICE - 2) * min(size, _MOST_COMPARED)


def priorities(
    scores: np.ndarray, chances: np.ndarray | None, keys: np.ndarray, order: Order, seed: int
) -> np.ndarray:
    """The lowest are the candidates. With no `chances` of being positive, the best come first.

    To teach, they are a random draw that favours the documents most in doubt (the Gumbel trick).
    """
    if order == "best" or chances is None:
        return -scores
    doubt = np.log(np.maximum(chances * (1 - chances), 1e-300))
    return np.log(-np.log1p(-uniform(keys, seed))) - _FOCUS * doubt


def choose(
    counts: csr_array, ranks: np.ndarray, scorer: Scorer, size: int, order: Order
) -> np.ndarray:
    """At most `size` of the candidates, whose priorities ascend.

    None is a near-copy of another, nor of a labelled document while there is anything else.
    """
    vectors = _unit_length(scorer.vectors(counts))
    rarity = np.log1p(vectors.shape[0] / np.bincount(vectors.indices, minlength=1).clip(1))
    distinct = np.sort(np.unique(copy_groups(vectors, rarity), return_index=True)[1])
    if isinstance(scorer, AutoScorer) and scorer.repeat_keys is not None:
        is_new = ~np.isin(scorer.keys(counts[distinct]), scorer.repeat_keys)
        distinct = distinct[is_new] if is_new.any() else distinct
    if order == "best" or len(distinct) <= size:
        return distinct[:size]
    compared = distinct[: _CHOICE * _MOST_COMPARED]
    likeness = (vectors[compared] @ vectors[compared].T).toarray()
    if isinstance(scorer, AutoScorer):
        themes = scorer.features(counts[compared]).themes
        likeness += themes @ themes.T
    # Where few documents are in doubt, most candidates are not, and must not win by their number.
    doubts = np.exp(-np.maximum(ranks[compared] - ranks[distinct[size]], 0) / _FOCUS)
    chosen = compared[_representatives(likeness, doubts, min(size, _MOST_COMPARED))]
    return np.append(chosen, np.setdiff1d(distinct, chosen))[:size]


def _representatives(likeness: np.ndarray, doubts: np.ndarray, size: int) -> list[int]:
    """Those whose answers would tell most about the others, as in a Gaussian process.

    Each choice explains a part of what the documents share, and the next goes by what is left.
    """
    shared = likeness - likeness.mean(axis=0) - likeness.mean(axis=1)[:, None] + likeness.mean()
    chosen: list[int] = []
    for _ in range(size):
        own = shared.diagonal()
        gains = doubts * (shared**2 @ doubts - doubts * own**2) / (own + _ANSWER_NOISE)
        gains[chosen] = -np.inf
        chosen.append(best := int(gains.argmax()))
        shared -= np.outer(shared[best], shared[best] / (own[best] + _ANSWER_NOISE))
    return chosen


def _unit_length(vectors: csr_array) -> csr_array:
    lengths = np.sqrt(vectors.multiply(vectors).sum(axis=1))
    return csr_array(vectors.multiply(1 / np.maximum(lengths, 1e-12)[:, None]))
