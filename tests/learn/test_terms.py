import numpy as np
import pytest
from scipy.sparse import csr_array

from pulib.errors import InputError
from pulib.learn.corpus import MemoryCorpus
from pulib.learn.terms import usable_terms
from tests.corpora import topical_counts


def usable(counts, examples, method):
    corpus = MemoryCorpus.of(csr_array(counts), (np.arange(len(counts)) < examples)[:, None])
    return usable_terms(corpus.labelled, corpus.terms, method).tolist()


@pytest.mark.parametrize("method", ["auto", "pebl"])
def test_only_terms_of_three_documents_are_kept(method):
    counts = topical_counts(documents=30)[0].toarray()
    assert usable(counts, 5, method) == np.flatnonzero((counts > 0).sum(axis=0) >= 3).tolist()


def test_near_copies_of_an_example_do_not_make_its_private_word_common():
    counts = np.hstack([topical_counts(documents=300)[0].toarray(), np.zeros((300, 5), int)])
    counts[:4] = counts[0]
    counts[:4, 400] = counts[range(4), range(401, 405)] = 1
    assert 400 not in usable(counts, 20, "auto")


def test_documents_that_share_no_word_are_refused():
    with pytest.raises(InputError, match="No word is in 3 or more documents"):
        usable(np.eye(12), 5, "hard")
