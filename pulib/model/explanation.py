"""The words that made a text score high."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

TERMS_SHOWN = 5
_LEAST_SHARE = 0.1  # A term that weighs under this share of a text's heaviest is not shown.


def heaviest_terms(vectors: csr_array, weights: np.ndarray, terms: pa.StringArray) -> pa.ListArray:
    """For each row, the terms that raise its score most."""
    parts = vectors.data * weights[vectors.indices]
    rows = np.repeat(np.arange(vectors.shape[0]), np.diff(vectors.indptr))
    heaviest = np.zeros(vectors.shape[0], parts.dtype)
    np.maximum.at(heaviest, rows, parts)
    kept = np.flatnonzero(parts > _LEAST_SHARE * heaviest[rows])
    kept = kept[np.lexsort((-parts[kept], rows[kept]))]
    offsets = np.searchsorted(rows[kept], np.arange(vectors.shape[0] + 1)).astype(np.int32)
    ranked = pa.ListArray.from_arrays(offsets, terms.take(vectors.indices[kept]))
    return pc.list_slice(ranked, 0, TERMS_SHOWN)


def spread(lists: pa.ListArray, chosen: np.ndarray) -> pa.ListArray:
    """The lists at the chosen rows, and an empty list at every other."""
    lengths = np.zeros(len(chosen) + 1, np.int32)
    lengths[1:][chosen] = pc.list_value_length(lists).to_numpy()
    return pa.ListArray.from_arrays(lengths.cumsum(dtype=np.int32), lists.flatten())
