"""Check that a table of ids and titles means the corpus's ids, and is not just numbered alike."""

from collections.abc import Sequence

import numpy as np

from pulib.errors import InputError, Warn
from pulib.model.examples import LabelledRow
from pulib.text.tokenizer import Tokenizer
from pulib.text.vocabulary import TermCounts

_ROWS_COMPARED = 200
_MARGIN = 0.2  # Of a title's terms, the share by which its own document must beat the others.
_TERMS_IN_A_TITLE = 3


def check_titles(
    rows: Sequence[LabelledRow], documents: TermCounts, tokenizer: Tokenizer, warn: Warn
) -> None:
    """`documents` has what each row's id names in the corpus."""
    place_of = {row.id: place for place, row in enumerate(rows) if row.titles}
    if not place_of:
        return
    places = np.array(list(place_of.values())[:_ROWS_COMPARED])
    cells = [dict(rows[place].titles) for place in places.tolist()]
    names = dict.fromkeys(name for each in cells for name in each)
    columns = [tokenizer.count([each.get(name, "") for each in cells]) for name in names]
    named = documents.take(places).without_unused_terms()
    if any(_describe(titles, named) for titles in columns):
        return
    ids = list(place_of)
    doubt = f"{lacks_text(rows)}, and none of those resembles the corpus's documents of the ids"
    if _may_be_row_numbers(ids, columns):
        raise InputError(
            f"{doubt} {', '.join(ids[:3])} …, which may be only row numbers. Name the column of "
            "text with --positives-text-column. If the ids are the corpus's, delete the other "
            "columns, or list the ids in --positive-ids."
        )
    warn(f"{doubt} that they give. Those documents were taken as the examples.")


def lacks_text(rows: Sequence[LabelledRow]) -> str:
    lacking, *others = dict.fromkeys(name for row in rows for name, _ in row.titles)
    return f"The examples have no column {lacking!r}, only ids and {', '.join(map(repr, others))}"


def _describe(titles: TermCounts, documents: TermCounts) -> bool:
    """Whether most titles have clearly more terms in their own document than in the others."""
    lengths = np.diff(titles.counts.indptr)
    if len(lengths) < 2 or not len(documents.terms):
        return False
    shared = (titles.encode(documents.terms).sign() @ documents.counts.sign().T).toarray()
    own = shared.diagonal()
    others = (shared.sum(axis=1) - own) / (len(own) - 1)
    return bool(np.median((own - others) / np.maximum(lengths, 1)) >= _MARGIN)


def _may_be_row_numbers(ids: list[str], columns: list[TermCounts]) -> bool:
    """Numbers that run on, or numbers beside words that should have been in their documents."""
    if not all(each.isdecimal() for each in ids):
        return False
    numbers = list(map(int, ids))
    terms = max(np.median(np.diff(titles.counts.indptr)) for titles in columns)
    return max(numbers) - min(numbers) < 2 * len(numbers) or bool(terms >= _TERMS_IN_A_TITLE)
