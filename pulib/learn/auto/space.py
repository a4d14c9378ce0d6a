"""The space in which `auto` learns: a document's terms, its themes, and any embedding."""

from dataclasses import KW_ONLY, dataclass, replace

import numpy as np
from scipy.sparse import csc_array, csr_array, vstack

from pulib.learn.auto.tiles import TiledMatrix, Tiles
from pulib.learn.corpus import TermStatistics
from pulib.learn.hashing import content_keys
from pulib.learn.weighting import inverse_document_frequency, weigh
from pulib.text.embeddings import has_embedding

_IDF_POWER = 1.5  # With few examples, common words say more about their style than their topic.
_LSA_TERMS = 32_768
_LSA_RANK = 128
_DOCUMENTS_PER_AXIS = 6
_LSA_ITERATIONS = 2
_THEME_LENGTH = 0.6  # Beside term vectors of length 1.
_GUESS_PENALTY = 0.1


@dataclass(frozen=True)
class Features:
    """A matrix of documents: sparse term columns, then dense ones of themes and embeddings."""

    terms: csr_array
    themes: np.ndarray
    embeddings: np.ndarray
    embedding_length: float = 1  # A factor that is left outside, so that topics share the matrix.
    tiles: TiledMatrix | None = None  # They are used for as long as they are those of `terms`.

    @staticmethod
    def of_terms(terms: csr_array) -> "Features":
        none = np.zeros((terms.shape[0], 0), np.float32)
        return Features(terms, none, none)

    @property
    def width(self) -> int:
        return self.terms.shape[1] + self.themes.shape[1] + self.embeddings.shape[1]

    def with_embeddings_at(self, length: float) -> "Features":
        """At 0 they have no columns."""
        embeddings = self.embeddings if length else self.embeddings[:, :0]
        return replace(self, embeddings=embeddings, embedding_length=length)

    def tiled(self) -> "Features":
        """The same matrix, ready for many products."""
        return replace(self, tiles=TiledMatrix.of(self.terms))

    @property
    def _factors(self) -> tuple[Tiles, Tiles] | tuple[csr_array, csc_array]:
        """The terms, and their transpose."""
        if self.tiles and self.tiles.matrix is self.terms:
            return self.tiles.rows, self.tiles.columns
        return self.terms, self.terms.T

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        ends = np.cumsum([self.terms.shape[1], self.themes.shape[1]])
        of_terms, of_themes, of_embeddings = np.split(weights, ends)
        scores = self._factors[0] @ of_terms + self.themes @ of_themes
        if len(of_embeddings):
            scores += self.embeddings @ (self.embedding_length * of_embeddings)
        return scores

    def with_rows(self, rows: np.ndarray, others: "Features") -> "Features":
        """With the terms and themes of `others` in place of those of these rows."""
        places = np.arange(len(self.themes))
        places[rows] = len(places) + np.arange(len(rows))
        terms = vstack([self.terms, others.terms], format="csr")
        themes = np.vstack([self.themes, others.themes])
        return replace(self, terms=terms[places], themes=themes[places]).tiled()

    def weighted_sums(self, amounts: np.ndarray) -> np.ndarray:
        """The transpose times `amounts`."""
        of_themes, of_embeddings = amounts.T @ self.themes, amounts.T @ self.embeddings
        of_embeddings *= self.embedding_length
        return np.vstack([self._factors[1] @ amounts, of_themes.T, of_embeddings.T])


@dataclass(frozen=True)
class Space:
    idf: np.ndarray  # Of each term of the vocabulary.
    columns: np.ndarray  # The terms that have a weight, the themes' own first.
    axes: np.ndarray  # The first `columns` by themes: latent semantic analysis (LSA).
    _: KW_ONLY
    centre: np.ndarray | None = None  # The mean embedding, if the corpus has any.
    guesses: np.ndarray | None = None  # From themes and a 1 to a centred embedding.
    explained: float | None = None  # The share of their variance that the guesses get, past chance.

    @staticmethod
    def of(counts: csr_array, terms: TermStatistics, seed: int) -> "Space":
        """The space for a sample of the corpus."""
        idf = sharpened_idf(terms)
        frequency = np.bincount(counts.indices, minlength=len(idf)) * (idf > 0)
        columns = np.argsort(-frequency, kind="stable")[: np.count_nonzero(frequency)]
        vectors = weigh(counts, idf)[:, columns[:_LSA_TERMS]]
        return Space(idf, columns, _principal_axes(vectors, seed))

    def with_embeddings(self, counts: csr_array, embeddings: np.ndarray) -> "Space":
        """For a sample of the corpus. A ridge regression guesses the vector of a row with none."""
        if not (filled := has_embedding(embeddings)).any():
            return self
        centre = embeddings[filled].mean(axis=0, dtype=float).astype(np.float32)
        themes = _with_ones(self.features(counts[filled]).themes)
        moments = themes.T @ themes + _GUESS_PENALTY * np.eye(themes.shape[1])
        centred = _unit(embeddings[filled] - centre)
        guesses = np.linalg.solve(moments, themes.T @ centred).astype(np.float32)
        spare = len(themes) - themes.shape[1]  # Degrees of freedom, as in the adjusted R².
        explained = 1 - ((centred - themes @ guesses) ** 2).sum() / spare if spare > 0 else 0
        return replace(self, centre=centre, guesses=guesses, explained=float(explained))

    def widened(self, counts: csr_array) -> "Space":
        """With a column for each term of these documents too. The themes stay as they are."""
        held = np.flatnonzero(np.bincount(counts.indices))
        return replace(self, columns=np.append(self.columns, np.setdiff1d(held, self.columns)))

    def keys(self, counts: csr_array) -> np.ndarray:
        """By which a model knows a document again. A saved one has no term that lacks an IDF."""
        return content_keys(counts, self.idf > 0)

    def vectors(self, counts: csr_array) -> csr_array:
        return weigh(counts, self.idf)

    def features(self, counts: csr_array, embeddings: np.ndarray | None = None) -> Features:
        terms = self.vectors(counts)[:, self.columns]
        themes = _unit(terms[:, : len(self.axes)] @ self.axes, _THEME_LENGTH)
        return Features(terms, themes, self._centred(embeddings, themes))

    def _centred(self, embeddings: np.ndarray | None, themes: np.ndarray) -> np.ndarray:
        if self.centre is None or self.guesses is None:
            return themes[:, :0]
        if embeddings is None or not embeddings.shape[1]:
            return _with_ones(themes) @ self.guesses
        centred, missing = _unit(embeddings - self.centre), ~has_embedding(embeddings)
        centred[missing] = _with_ones(themes[missing]) @ self.guesses
        return centred


def sharpened_idf(terms: TermStatistics) -> np.ndarray:
    return inverse_document_frequency(terms) ** _IDF_POWER * (terms.document_frequency > 0)


def _unit(rows: np.ndarray, length: float = 1) -> np.ndarray:
    return rows * (length / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6))


def _with_ones(columns: np.ndarray) -> np.ndarray:
    return np.pad(columns, ((0, 0), (0, 1)), constant_values=1)


def _principal_axes(vectors: csr_array, seed: int) -> np.ndarray:
    """About the span of the leading singular vectors, by randomised subspace iteration."""
    rank = min(_LSA_RANK, 1 + vectors.shape[0] // _DOCUMENTS_PER_AXIS)
    basis = np.random.default_rng(seed).standard_normal((vectors.shape[0], rank), np.float32)
    tiles = TiledMatrix.of(vectors)
    for _ in range(_LSA_ITERATIONS):
        basis = _orthonormal(tiles.rows @ (tiles.columns @ basis))
    return _orthonormal(tiles.columns @ basis)


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    """A basis of the columns' span. On tall matrices this is far faster than QR."""
    precise = columns.astype(float)
    values, rotation = np.linalg.eigh(precise.T @ precise)
    kept = values > 1e-10 * values.max(initial=0)
    return columns @ (rotation[:, kept] / np.sqrt(values[kept])).astype(np.float32)
