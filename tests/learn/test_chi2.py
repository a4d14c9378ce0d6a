import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency

from pulib.learn.chi2 import signed_chi2, strongest_terms
from pulib.learn.corpus import MemoryCorpus


def test_a_table_worked_by_hand():
    # A=6, B=2, C=4, D=18, E=5: 5·(108 − 8)² / (10·20·8·22) = 50000 / 35200
    assert signed_chi2(np.array([6]), np.array([2]), 10, 20, 5) == pytest.approx(50000 / 35200)


@pytest.mark.parametrize("scale", [10, 10**12])
def test_agrees_with_scipy_even_where_integers_would_overflow(scale):
    for a, b, c, d in np.random.default_rng(0).integers(1, scale, size=(20, 4)):
        table = np.array([[a, b], [c, d]], float)
        expected = chi2_contingency(table, correction=False).statistic
        # SciPy multiplies by all occurrences, where the paper multiplies by the documents.
        ours = signed_chi2(np.array([a]), np.array([b]), a + c, b + d, a + b + c + d)[0]
        assert abs(ours) == pytest.approx(expected, rel=1e-9, abs=1e-9)
        assert (ours > 0) == (int(a) * int(d) > int(b) * int(c))


def test_strong_terms_favour_the_examples_and_are_in_two_documents():
    counts = csr_array([[4, 1, 0, 1, 5], [0, 0, 30, 10, 0], [1, 1, 30, 10, 0]])
    corpus = MemoryCorpus.of(counts, np.array([[1], [0], [0]]))
    assert strongest_terms(corpus, 0).tolist() == [0, 1]
