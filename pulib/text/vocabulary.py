"""Term counts, and their translation from one list of terms to another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from pulib.text.embeddings import stack_embeddings


@dataclass(frozen=True)
class TermCounts:
    """Documents by terms, over the sorted terms of just these documents."""

    terms: pa.StringArray
    counts: csr_array
    digests: np.ndarray  # Documents with the same text have the same digest.
    embeddings: np.ndarray

    @staticmethod
    def stack(parts: Sequence["TermCounts"]) -> "TermCounts":
        if len(parts) == 1:
            return parts[0]
        listed = pa.concat_arrays([part.terms for part in parts])
        terms = listed.unique().sort()
        ends = np.cumsum([len(part.terms) for part in parts])
        places = np.split(pc.index_in(listed, terms).to_numpy(), ends[:-1])
        moved = [
            _moved(part.counts, columns, len(terms))
            for part, columns in zip(parts, places, strict=True)
        ]
        counts = vstack(moved, format="csr")
        digests = np.concatenate([part.digests for part in parts])
        return TermCounts(terms, counts, digests, stack_embeddings([p.embeddings for p in parts]))

    def take(self, rows: np.ndarray) -> "TermCounts":
        return TermCounts(self.terms, self.counts[rows], self.digests[rows], self.embeddings[rows])

    def without_unused_terms(self) -> "TermCounts":
        used = np.flatnonzero(np.bincount(self.counts.indices))
        return replace(self, terms=self.terms.take(used), counts=self.counts[:, used])

    def unlabeled(self, labelled: np.ndarray) -> "TermCounts":
        """The documents that train as unlabeled: those with terms, and no `labelled` digest."""
        kept = (np.diff(self.counts.indptr) > 0) & ~np.isin(self.digests, labelled)
        return self if kept.all() else self.take(kept)

    def encode(self, vocabulary: pa.StringArray) -> csr_array:
        """The counts over a sorted vocabulary. Terms outside it are dropped."""
        # Arrow hashes its second argument on every call, and the vocabulary is the longer list.
        places = pc.index_in(vocabulary, self.terms).fill_null(-1).to_numpy()
        known = np.flatnonzero(places >= 0)
        columns = np.full(len(self.terms), -1, np.int32)
        columns[places[known]] = known
        return _moved(self.counts, columns, len(vocabulary))

    def sums(self) -> pa.Table:
        """Each term that occurs, with its occurrences and the documents that hold it."""
        columns = self.counts.indices.astype(np.intp)
        documents = np.bincount(columns, minlength=len(self.terms))
        occurrences = np.bincount(columns, self.counts.data, len(self.terms)).astype(np.int64)
        table = pa.table({"term": self.terms, "occurrences": occurrences, "documents": documents})
        return table.filter(documents > 0)


def _moved(counts: csr_array, columns: np.ndarray, width: int) -> csr_array:
    """Each column at its place in `columns`, or dropped where that is negative."""
    data, indices, offsets = counts.data, columns.take(counts.indices), counts.indptr
    if not (kept := indices >= 0).all():
        data, indices, offsets = data[kept], indices[kept], offsets_of_kept(offsets, kept)
    return csr_array((data, indices, offsets), shape=(counts.shape[0], width))


def offsets_of_kept(offsets: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """Where each list starts, once only the `kept` items are left.

    >>> offsets_of_kept(np.array([0, 2, 3]), np.array([False, True, True])).tolist()
    [0, 1, 2]
    """
    return offsets - np.searchsorted(np.flatnonzero(~kept), offsets).astype(offsets.dtype)


def choose_vocabulary(sums: pa.Table, size: int, first: pa.StringArray | None = None) -> pa.Table:
    """The rows of `sums` for a vocabulary: the `first` terms, then the most widespread; sorted."""
    preferred = pc.is_in(sums["term"], first or pa.array([], pa.string()))
    order = [("preferred", "descending"), ("documents", "descending"), ("term", "ascending")]
    ranks = pc.sort_indices(sums.append_column("preferred", preferred), order)
    return sums.take(ranks[:size]).sort_by("term").combine_chunks()
