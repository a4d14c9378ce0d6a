"""Which terms a model may learn from, and so keep."""

import numpy as np

from pulib.errors import InputError
from pulib.learn.auto.copies import copy_groups
from pulib.learn.auto.space import sharpened_idf
from pulib.learn.block import Block, Label
from pulib.learn.corpus import FEWEST_DOCUMENTS, TermStatistics
from pulib.learn.weighting import weigh

_STAMPED = 0.8


def usable_terms(labelled: Block, terms: TermStatistics, method: str) -> np.ndarray:
    """Their places in the vocabulary. The paper's methods take all but the rare ones."""
    frequency = terms.document_frequency
    if method == "auto":
        frequency = (frequency - _in_repeats(labelled, terms)) * ~_are_stamps(labelled, terms)
    usable = frequency >= FEWEST_DOCUMENTS
    hinted = labelled.counts[(labelled.labels == Label.HINT).any(axis=1)]
    usable[hinted.indices] = True  # The user's own words are no leak.
    if not usable.any():
        raise InputError(
            f"No word is in {FEWEST_DOCUMENTS} or more documents, so there is nothing to learn "
            "from. Check the text column, and that the examples and the corpus share a language."
        )
    return np.flatnonzero(usable)


def _are_stamps(labelled: Block, terms: TermStatistics) -> np.ndarray:
    """The terms that are in nearly all of a topic's examples and in no unlabeled document.

    A footer, say, tells the examples apart perfectly, and would leave nothing else to be learned.
    """
    held = (labelled.counts > 0).T.astype(np.int32)
    usual = (held @ labelled.positive > _STAMPED * labelled.positive.sum(axis=0)).any(axis=1)
    return usual & (held.sum(axis=1) == terms.document_frequency)


def _in_repeats(labelled: Block, terms: TermStatistics) -> np.ndarray:
    """How many near-copies of an earlier example hold each term, which is then no commoner."""
    counts, idf = labelled.counts[labelled.positive.any(axis=1)], sharpened_idf(terms)
    counts = counts[np.argsort(labelled.keys[labelled.positive.any(axis=1)], kind="stable")]
    shared = weigh(counts, idf * (terms.document_frequency > 1))
    first = np.unique(copy_groups(shared, idf), return_index=True)[1]
    repeats = counts[np.setdiff1d(np.arange(counts.shape[0]), first)]
    return np.bincount(repeats.indices, minlength=len(idf))
