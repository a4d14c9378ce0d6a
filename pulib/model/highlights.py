"""The few documents that a report quotes."""

from typing import NamedTuple

import numpy as np

from pulib.learn.top_k import TopK

SHOWN = 8


class Highlight(NamedTuple):
    rank: float
    id: str
    score: float
    text: str
    terms: list[str]


class Highlights(TopK[np.ndarray]):
    @staticmethod
    def of(found: list[Highlight]) -> "Highlights":
        ranks = np.array([each.rank for each in found])
        keys = np.array([f"{each.id}\t{each.text}" for each in found], object)
        return Highlights.select(np.fromiter(found, object), ranks, SHOWN, keys)


def rows_to_show(ranks: np.ndarray) -> np.ndarray:
    """A block's candidates: the rows of lowest rank, without those whose rank is not finite."""
    return TopK.select(np.arange(len(ranks)), ranks, SHOWN, eligible=np.isfinite(ranks)).items
