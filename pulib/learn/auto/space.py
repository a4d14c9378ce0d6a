"""The space in which `auto` learns: a document's terms, and its place among the corpus's themes."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from pulib.learn.corpus import TermStatistics
from pulib.learn.weighting import inverse_document_frequency, weigh

_IDF_POWER = 1.5  # With few examples, common words say more about their style than their topic.
_LSA_TERMS = 32_768
_LSA_RANK = 128
_DOCUMENTS_PER_AXIS = 6
_LSA_ITERATIONS = 2
_THEME_LENGTH = 0.6  # Beside term vectors of length 1.


@dataclass(frozen=True)
class Features:
    """A matrix of documents: sparse term columns, then dense theme columns."""

    terms: csr_array
    themes: np.ndarray

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        split = self.terms.shape[1]
        return self.terms @ weights[:split] + self.themes @ weights[split:]

    def with_rows(self, rows: np.ndarray, others: "Features") -> "Features":
        """With `others` in place of these rows."""
        places = np.arange(len(self.themes))
        places[rows] = len(places) + np.arange(len(rows))
        terms = vstack([self.terms, others.terms], format="csr")
        return Features(terms[places], np.vstack([self.themes, others.themes])[places])

    def weighted_sums(self, amounts: np.ndarray) -> np.ndarray:
        """The transpose times `amounts`."""
        return np.vstack([self.terms.T @ amounts, self.themes.T @ amounts])


@dataclass(frozen=True)
class Space:
    idf: np.ndarray  # Of each term of the vocabulary.
    columns: np.ndarray  # The terms that have a weight, the themes' own first.
    axes: np.ndarray  # The first `columns` by themes: latent semantic analysis (LSA).

    @staticmethod
    def of(counts: csr_array, terms: TermStatistics, seed: int) -> "Space":
        """The space for a sample of the corpus."""
        idf = sharpened_idf(terms)
        frequency = np.bincount(counts.indices, minlength=len(idf)) * (idf > 0)
        columns = np.argsort(-frequency, kind="stable")[: np.count_nonzero(frequency)]
        vectors = weigh(counts, idf)[:, columns[:_LSA_TERMS]]
        return Space(idf, columns, _principal_axes(vectors, seed))

    def widened(self, counts: csr_array) -> "Space":
        """With a column for each term of these documents too. The themes stay as they are."""
        held = np.flatnonzero(np.bincount(counts.indices))
        return Space(self.idf, np.append(self.columns, np.setdiff1d(held, self.columns)), self.axes)

    def vectors(self, counts: csr_array) -> csr_array:
        return weigh(counts, self.idf)

    def features(self, counts: csr_array) -> Features:
        terms = self.vectors(counts)[:, self.columns]
        themes = terms[:, : len(self.axes)] @ self.axes
        lengths = np.linalg.norm(themes, axis=1, keepdims=True)
        return Features(terms, themes * (_THEME_LENGTH / np.maximum(lengths, 1e-6)))


def sharpened_idf(terms: TermStatistics) -> np.ndarray:
    return inverse_document_frequency(terms) ** _IDF_POWER * (terms.document_frequency > 0)


def _principal_axes(vectors: csr_array, seed: int) -> np.ndarray:
    """About the span of the leading singular vectors, by randomised subspace iteration."""
    rank = min(_LSA_RANK, 1 + vectors.shape[0] // _DOCUMENTS_PER_AXIS)
    basis = np.random.default_rng(seed).standard_normal((vectors.shape[0], rank), np.float32)
    for _ in range(_LSA_ITERATIONS):
        basis = _orthonormal(vectors @ (vectors.T @ basis))
    return _orthonormal(vectors.T @ basis)


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    """A basis of the columns' span. On tall matrices this is far faster than QR."""
    precise = columns.astype(float)
    values, rotation = np.linalg.eigh(precise.T @ precise)
    kept = values > 1e-10 * values.max(initial=0)
    return columns @ (rotation[:, kept] / np.sqrt(values[kept])).astype(np.float32)
