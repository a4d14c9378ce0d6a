"""The pool's documents as a person reads them."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from pulib.formats.spreadsheet import MOST_CHARACTERS
from pulib.learn.auto.pool import Pool
from pulib.learn.hashing import content_keys
from pulib.model.identity import Identities
from pulib.model.model import Model
from pulib.text.tokenizer import Tokenizer
from pulib.text.vocabulary import TermCounts

Kept = tuple[tuple[str, str], ...]  # Each kept column's name and value.

# A short first line that is no sentence.
_HEADING = re.compile(r"([^\n]{0,199}[^\n.,。、\s])[ \t\r]*\n\s*(?=\S)")


class Card(NamedTuple):
    id: str
    text: str
    kept: Kept = ()
    title: str = ""  # From a column of its own.
    searchable: str = ""

    @staticmethod
    def of(id_: str, text: str, kept: Kept, title: str, tokenizer: Tokenizer) -> "Card":
        """With just more text than a sheet's cell holds, so that the cell shows the cut."""
        readable = tokenizer.readable(text)[: MOST_CHARACTERS + 1]
        searchable = tokenizer.searchable(text)[:MOST_CHARACTERS]
        return Card(id_, readable, kept, tokenizer.readable(title), searchable)

    @property
    def is_cut(self) -> bool:
        return len(self.text) > MOST_CHARACTERS

    def parts(self) -> tuple[str, str]:
        """The title, if there is one, and the rest.

        >>> Card("1", "Comets\\nThey have tails.").parts(), Card("1", "Look.\\nA comet.").parts()
        (('Comets', 'They have tails.'), ('', 'Look.\\nA comet.'))
        """
        text = self.text.strip()
        if title := self.title.strip():
            return title, re.sub(rf"\A{re.escape(title)}\s*(\n|\Z)", "", text)
        heading = _HEADING.match(text)
        return (heading[1], text[heading.end() :]) if heading else ("", text)


@dataclass(frozen=True)
class Shelf:
    """A row for each card. Several may hold one text."""

    cards: list[Card]
    digests: np.ndarray
    counts: csr_array
    embeddings: np.ndarray
    keys: np.ndarray  # `content_keys`.
    given: np.ndarray  # By topics, the `Label` that the model knows.
    copies: np.ndarray  # How many rows of the corpus hold it.
    stands_for: np.ndarray  # Those, and the rows like it that were not drawn.
    is_whole_corpus: bool

    @staticmethod
    def of(
        cards: list[Card],
        counted: TermCounts,
        model: Model,
        pool: Pool,
        copies: np.ndarray | None = None,
    ) -> "Shelf":
        """With no `copies`, the cards are the whole corpus, row for row."""
        counts, identities = counted.encode(model.vocabulary), Identities(counted)
        given = np.column_stack([topic.known.labels(identities) for topic in model.topics])
        keys = content_keys(counts)
        places = np.searchsorted(pool.block.keys[:-1], keys)
        inclusion = np.where(pool.block.keys[places] == keys, pool.inclusion[places], 1)
        rows = np.ones(len(cards)) if copies is None else copies
        weights = rows, rows / inclusion
        return Shelf(
            cards,
            counted.digests,
            counts,
            counted.embeddings,
            keys,
            given,
            *weights,
            copies is None,
        )

    @cached_property
    def row_of(self) -> dict[int, int]:
        """The first row of each digest."""
        digests, rows = np.unique(self.digests, return_index=True)
        return dict(zip(digests.tolist(), rows.tolist(), strict=True))

    @cached_property
    def distinct(self) -> np.ndarray:
        return np.array(list(self.row_of.values()), int)

    def holding(self, query: re.Pattern[str]) -> np.ndarray:
        """A row for each distinct text that matches."""
        matches = [bool(query.search(self.cards[row].searchable)) for row in self.row_of.values()]
        return self.distinct[np.array(matches, bool)]
