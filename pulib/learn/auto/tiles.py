"""A sparse matrix that is cut up for many products with thin dense ones, on every core."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csc_array, csr_array

THREADS = min(os.cpu_count() or 1, 8)
_ROWS = 16_384  # So many rows of a result stay in a core's own cache.
_NONZEROS = 1_000_000


@dataclass(frozen=True)
class Tiles:
    """Bands of rows, each stored by column. SciPy multiplies those about 1.5 times as fast.

    The bands depend on the matrix alone, so no result depends on the number of cores.

    >>> Tiles.of(csr_array([[1, 0], [2, 3]])) @ np.array([[1], [10]])
    array([[ 1],
           [32]])
    """

    bands: list[csc_array]

    @staticmethod
    def of(matrix: csr_array) -> "Tiles":
        return Tiles([matrix[first:end].tocsc() for first, end in _bands(matrix.indptr)])

    def __matmul__(self, dense: np.ndarray) -> np.ndarray:
        dense = np.ascontiguousarray(dense)
        if len(self.bands) == 1:
            return self.bands[0] @ dense
        with ThreadPoolExecutor(THREADS) as executor:
            return np.concatenate(list(executor.map(lambda band: band @ dense, self.bands)))


@dataclass(frozen=True)
class TiledMatrix:
    """A matrix, with its own tiles and those of its transpose."""

    matrix: csr_array
    rows: Tiles
    columns: Tiles

    @staticmethod
    def of(matrix: csr_array) -> "TiledMatrix":
        return TiledMatrix(matrix, Tiles.of(matrix), Tiles.of(matrix.T.tocsr()))


def _bands(offsets: np.ndarray) -> list[tuple[int, int]]:
    work = np.arange(len(offsets) - 1) / _ROWS + offsets[:-1] / _NONZEROS
    firsts = np.flatnonzero(np.diff(work.astype(int))) + 1
    return list(pairwise([0, *firsts, len(work)]))
