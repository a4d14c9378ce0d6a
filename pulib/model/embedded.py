"""Give labelled documents, which may have come as text alone, the corpus's embeddings of them."""

from dataclasses import dataclass, replace

import numpy as np

from pulib.errors import InputError
from pulib.learn.auto.ranking import FEWEST_EXAMPLES
from pulib.learn.block import Label
from pulib.model.examples import Examples
from pulib.model.identity import Identities
from pulib.text.embeddings import has_embedding, shared_by_copies, stack_embeddings
from pulib.text.vocabulary import TermCounts


@dataclass(frozen=True)
class Embedded:
    """The embeddings that a corpus has for some `Identities.keys`. They add up block by block."""

    keys: np.ndarray  # Each once.
    embeddings: np.ndarray
    in_all: int  # How many of the corpus's documents have one, wanted or not.

    @staticmethod
    def among(wanted: np.ndarray, corpus: Identities) -> "Embedded":
        filled = has_embedding(corpus.counted.embeddings)
        rows = filled & np.isin(corpus.keys, wanted)
        return Embedded._of(corpus.keys[rows], corpus.counted.embeddings[rows], int(filled.sum()))

    @staticmethod
    def _of(keys: np.ndarray, embeddings: np.ndarray, in_all: int) -> "Embedded":
        distinct, first = np.unique(keys, return_index=True)
        return Embedded(distinct, shared_by_copies(embeddings, keys)[first], in_all)

    def __add__(self, other: "Embedded") -> "Embedded":
        embeddings = stack_embeddings([self.embeddings, other.embeddings])
        return self._of(np.append(self.keys, other.keys), embeddings, self.in_all + other.in_all)

    def given_to(self, counted: TermCounts, keys: np.ndarray, owners: np.ndarray) -> TermCounts:
        """`owners` has the document of each key. Those that were not found keep their own."""
        both = stack_embeddings([counted.embeddings, self.embeddings])
        found, places = np.isin(keys, self.keys), np.arange(len(counted.digests))
        places[owners[found]] = len(places) + np.searchsorted(self.keys, keys[found])
        return replace(counted, embeddings=both[places])


def with_embeddings(examples: Examples, found: Embedded | None, column: str) -> Examples:
    if not (found and found.in_all):
        raise InputError(
            f"No document of the corpus has a vector in the column {column!r}. Fill it, or "
            "search by the words alone."
        )
    counted = found.given_to(examples.documents.counted, examples.keys, examples.owners)
    filled = has_embedding(counted.embeddings)
    for topic, given in zip(examples.topics, examples.labels.T == Label.EXAMPLE, strict=True):
        if (count := filled[given].sum()) < (needed := min(given.sum(), FEWEST_EXAMPLES)):
            raise InputError(
                f"Only {count} of the {given.sum():,} examples of {topic!r} have a vector in the "
                f"column {column!r}, and {needed} must. An example has one if the corpus holds "
                "its text with one, or if the examples' own file has that column."
            )
    return replace(examples, documents=replace(examples.documents, counted=counted))
