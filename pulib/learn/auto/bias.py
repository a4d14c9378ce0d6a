"""Examples that were found by searching for a word, and so show only a part of their topic."""

import numpy as np
from scipy.sparse import csr_array

from pulib.learn.auto.roles import Roles
from pulib.learn.corpus import TermStatistics

_FAIR, _FAIR_WITH_KEYWORD = 0.9, 0.12
_IN_CORPUS = 0.2
_ENOUGH_EXAMPLES = 10  # Fewer often share a word by chance.
_MOST_LACKING, _DWELT_ON = 3, 2.5  # Examples, and occurrences in each.
_STRIPPED = 0.4  # A share of the examples.
_ENOUGH_YES = 30  # By then the answers show how much the keyword counts.


def keywords(examples: csr_array, terms: TermStatistics) -> np.ndarray:
    """The terms that nearly every example holds and only a part of the corpus, the rarest first."""
    size, held = examples.shape[0], np.bincount(examples.indices, minlength=examples.shape[1])
    share = (terms.document_frequency - held) / max(terms.documents - size, 1)
    # Some examples may have come from elsewhere. But a word that they dwell on, and that some
    # do without, is just the topic's own.
    in_passing = examples.sum(axis=0) < _DWELT_ON * held
    lacking = in_passing * min(size // _ENOUGH_EXAMPLES, _MOST_LACKING)
    shared = (held >= size - lacking) & (size >= _ENOUGH_EXAMPLES)
    found = np.flatnonzero(shared & (share > 0) & (share < _IN_CORPUS))
    return found[np.argsort(share[found], kind="stable")]


def fairness(found: np.ndarray) -> float:
    """The prior chance that examples with these keywords are a fair draw of their topic."""
    return _FAIR_WITH_KEYWORD if len(found) else _FAIR


def narrowness(roles: Roles, found: np.ndarray) -> float:
    """1 where the examples share a keyword, and falling to 0 as yes answers widen the topic."""
    return max(1 - roles.yes.sum() / _ENOUGH_YES, 0) if len(found) else 0


def stripped(counts: csr_array, roles: Roles, found: np.ndarray) -> tuple[np.ndarray, csr_array]:
    """Some examples' rows, and their counts without the keywords.

    Trained on these, a model cannot rest on the keyword, and finds like documents that lack it.
    """
    rows = np.flatnonzero(roles.examples)
    rows = rows[: round(_STRIPPED * narrowness(roles, found) * len(rows))]
    without = counts[rows]
    without.data *= ~np.isin(without.indices, found)
    without.eliminate_zeros()
    return rows, without
