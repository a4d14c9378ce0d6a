import numpy as np

from pulib.learn.auto.space import Space
from pulib.learn.corpus import MemoryCorpus
from tests.corpora import topical_counts


def space_of(counts):
    corpus = MemoryCorpus.of(counts, np.zeros((counts.shape[0], 1)))
    return Space.of(counts, corpus.terms, seed=0)


def test_the_axes_span_the_leading_singular_vectors():
    counts, _ = topical_counts(documents=300)
    space = space_of(counts)
    leading = np.linalg.svd(space.features(counts).terms.toarray())[2][:4]
    np.testing.assert_allclose(space.axes.T @ space.axes, np.eye(51), atol=1e-3)
    np.testing.assert_allclose(np.linalg.norm(leading @ space.axes, axis=1), 1, atol=0.01)


def test_a_widened_space_has_the_new_terms_and_the_same_themes():
    counts, _ = topical_counts(documents=60)
    space = Space.of(counts[:20], MemoryCorpus.of(counts, np.zeros((60, 1))).terms, seed=0)
    wider = space.widened(counts)
    assert sorted(wider.columns) == np.flatnonzero(counts.sum(axis=0)).tolist()
    np.testing.assert_array_equal(wider.features(counts).themes, space.features(counts).themes)
