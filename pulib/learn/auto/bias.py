"""How likely the examples are to be a fair draw of their topic, going by their words."""

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.corpus import TermStatistics

_FAIR, _FAIR_WITH_KEYWORD = 0.8, 0.12
_IN_EXAMPLES, _IN_CORPUS = 0.96, 0.2
_ENOUGH_EXAMPLES = 10  # Fewer often share a word by chance.


def fairness(examples: csr_array, terms: TermStatistics) -> float:
    found_by_search = examples.shape[0] >= _ENOUGH_EXAMPLES and len(keywords(examples, terms))
    return _FAIR_WITH_KEYWORD if found_by_search else _FAIR


def keywords(examples: csr_array, terms: TermStatistics) -> np.ndarray:
    """The terms that nearly every example holds and only a part of the corpus, the rarest first."""
    held = np.bincount(examples.indices, minlength=examples.shape[1])
    others = terms.document_frequency - held
    share = others / max(terms.documents - examples.shape[0], 1)
    found = np.flatnonzero(
        (held >= _IN_EXAMPLES * examples.shape[0]) & (others > 0) & (share < _IN_CORPUS)
    )
    return found[np.argsort(share[found], kind="stable")]
