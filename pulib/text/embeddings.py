"""Embeddings: a vector of numbers for each document, which some other model made of its meaning.

They travel as a matrix of rows of length 1. A document that has none has a row of zeros, and where
no document has one, the matrix has no columns.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pulib.errors import InputError

EMBEDDING = "embedding"  # The column, beside `id` and `text`.
LONGEST = 4096
_MISSING = ["", "na", "nan", "null", "none"]
_REMEDY = (
    "Fill the embedding column with one model's vectors, and leave it null where there is none."
)


def no_embeddings(documents: int, length: int = 0) -> np.ndarray:
    return np.zeros((documents, length), np.float16)


def has_embedding(embeddings: np.ndarray) -> np.ndarray:
    return embeddings.view(np.uint16).max(axis=1, initial=0) > 0


def read_embeddings(column: pa.ChunkedArray, ids: pa.ChunkedArray) -> np.ndarray:
    """From lists of numbers, from such lists as text, or from Spark ML's dense vectors.

    >>> read_embeddings(pa.chunked_array([["[0, 2]", None]]), pa.chunked_array([[1, 2]])).tolist()
    [[0.0, 1.0], [0.0, 0.0]]
    """
    lists = _as_lists(column.combine_chunks())
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    if not len(rows := np.flatnonzero(lengths)):
        return no_embeddings(len(lists))
    usual = int(np.bincount(lengths[rows]).argmax())
    for row in rows[lengths[rows] != usual]:
        raise InputError(
            f"The embedding of the document {ids[row]} has {lengths[row]:,} numbers, and others "
            f"have {usual:,}. {_REMEDY}"
        )
    if usual > LONGEST:
        raise InputError(f"The embeddings have {usual:,} numbers, and the limit is {LONGEST:,}.")
    values = _numbers(lists.flatten()).reshape(len(rows), usual)
    norms = np.sqrt(np.einsum("ij,ij->i", values, values))
    for row in np.flatnonzero(~np.isfinite(norms)):
        if not np.isnan(values[row]).all():  # pandas and NumPy have no other way to say "none".
            raise InputError(
                f"The embedding of the document {ids[rows[row]]} holds a number that is missing "
                f"or infinite. {_REMEDY}"
            )
    embeddings, filled = no_embeddings(len(lists), usual), norms > 0
    embeddings[rows[filled]] = values[filled] / norms[filled, None]
    return embeddings


def stack_embeddings(parts: Sequence[np.ndarray]) -> np.ndarray:
    length = one_length({part.shape[1] for part in parts})
    return np.vstack(
        [each if each.shape[1] else no_embeddings(len(each), length) for each in parts]
    )


def one_length(lengths: set[int]) -> int:
    """Of all the vectors, or 0 if there are none."""
    found = sorted(lengths - {0}) or [0]
    if found[1:]:
        raise InputError(
            f"Some embeddings have {found[0]:,} numbers, and others {found[-1]:,}. {_REMEDY}"
        )
    return found[0]


def shared_by_copies(embeddings: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Documents with one key all get one of their vectors, whatever the order of the rows."""
    if not embeddings.size:
        return embeddings
    _, group, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    if not len(rows := np.flatnonzero(sizes[group] > 1)):
        return embeddings
    vectors = np.ascontiguousarray(embeddings[rows]).view(f"V{2 * embeddings.shape[1]}").ravel()
    ascending = rows[np.argsort(vectors)]  # As bytes, so that zeros come first.
    places = np.zeros(len(sizes), int)
    np.maximum.at(places, group[ascending], np.arange(len(rows)))
    chosen, shared = ascending[places], embeddings.copy()
    sources = chosen[group[rows]]
    shared[rows] = embeddings[sources]
    return shared


def _as_lists(column: pa.Array) -> pa.Array:
    kind = column.type
    if pa.types.is_struct(kind) and {"indices", "values"} <= {field.name for field in kind}:
        if pc.struct_field(column, "indices").null_count < len(column):
            raise InputError(
                "The embedding column holds sparse vectors. Make them lists, with Spark's "
                "vector_to_array."
            )
        return pc.struct_field(column, "values")
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        bare = pc.utf8_trim(pc.replace_substring(column, ",", " "), "[]{}() \t\r\n")
        is_missing = pc.is_in(pc.utf8_lower(bare), pa.array(_MISSING, kind))
        return pc.ascii_split_whitespace(pc.if_else(is_missing, pa.scalar(None, kind), bare))
    if pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        return column
    if column.null_count == len(column):
        return pa.nulls(len(column), pa.list_(pa.float32()))
    raise InputError(f"The embedding column holds {kind}, not lists of numbers.")


def _numbers(values: pa.Array) -> np.ndarray:
    try:
        return values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    except pa.ArrowException as error:
        raise InputError(f"The embedding column must hold lists of numbers: {error}.") from None
