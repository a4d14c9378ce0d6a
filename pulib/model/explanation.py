"""The words that made a text score high."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

TERMS_SHOWN = 5
_LEAST_SHARE = 0.1  # A term that weighs under this share of a text's heaviest is not shown.


def heaviest_terms(vectors: csr_array, weights: np.ndarray, terms: pa.StringArray) -> pa.ListArray:
    """For each row, the terms that raise its score most."""
    parts = vectors.data * weights.take(vectors.indices)
    starts, lengths = vectors.indptr[:-1], np.diff(vectors.indptr)
    heaviest = np.maximum.reduceat(parts, starts[lengths > 0])
    kept = parts > np.repeat(_LEAST_SHARE * np.maximum(heaviest, 0), lengths[lengths > 0])
    places = np.flatnonzero(kept)
    offsets = np.searchsorted(places, vectors.indptr).astype(np.int32)
    rows = np.repeat(np.arange(len(lengths)), np.diff(offsets))
    # Positive floats order as their bits do, so one sort ranks by row, and then by weight.
    bits = parts[places].astype(np.float32).view(np.uint32)
    order = np.argsort(rows << 32 | ~bits, kind="stable")
    ranked = pa.ListArray.from_arrays(offsets, vectors.indices[places[order]])
    shown = pc.list_slice(ranked, 0, TERMS_SHOWN)
    return pa.ListArray.from_arrays(shown.offsets, terms.take(shown.values))


def at_rows(lists: pa.ListArray, chosen: np.ndarray) -> pa.ListArray:
    """The lists at the chosen rows, and an empty list at every other."""
    lengths = np.zeros(len(chosen) + 1, np.int32)
    lengths[1:][chosen] = pc.list_value_length(lists).to_numpy()
    return pa.ListArray.from_arrays(lengths.cumsum(dtype=np.int32), lists.flatten())
