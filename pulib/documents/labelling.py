"""Turn labelled rows into documents: look up those that only name a document of the corpus."""

from collections.abc import Hashable, Iterable, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from pulib.documents.titles import check_titles, lacks_text
from pulib.errors import InputError, Warn
from pulib.formats.values import id_text
from pulib.learn.corpus import total
from pulib.model.embedded import Embedded, with_embeddings
from pulib.model.examples import Examples, LabelledRow, topics_of
from pulib.model.groups import group_of
from pulib.model.identity import Identities
from pulib.model.labelling import SAMPLE_SEED, SAMPLE_SIZE, Found, label_texts, tokenize_rows
from pulib.spark.dataset import Dataset
from pulib.text.documents import Documents
from pulib.text.vocabulary import TermCounts


def label_documents(
    rows: list[LabelledRow],
    corpus: Dataset,
    leads: bool,
    warn: Warn,
    others: Sequence[Dataset] = (),
) -> Examples:
    """`others` are where a review's rows may come from, besides the corpus."""
    topics_of(rows)  # A misspelt topic is refused before any pass over the corpus.
    written = [row for row in rows if row.text is not None and row.digest is None]
    found = []
    if named := [row for row in rows if row.text is None]:
        found.append(_look_up(warn, named, corpus))
    if answered := [row for row in rows if row.digest is not None]:
        # Kept columns are compared across all the examples, so these follow the other ones.
        grouped = any(any(row.groups) for row in written) or bool(named and corpus.kept)
        documents = answered_documents(answered, [corpus, *others], leads, grouped)
        found.append(Found(answered, documents))
    tokenizer, sample = corpus.tokenizer_spec.tokenizer(), partial(_sample, corpus)
    known = label_texts(written, tokenizer, sample, warn, found, leads=leads, kept=len(corpus.kept))
    if not corpus.embedding_column:
        return known
    return with_embeddings(known, _embedded(known.keys, [corpus, *others]), corpus.embedding_column)


def answered_counts(rows: list[LabelledRow], corpora: Sequence[Dataset]) -> TermCounts:
    """All that scores the rows of a sheet as their documents were scored."""
    counted = answered_documents(rows, corpora).counted
    keys = Identities(counted).keys
    found = _embedded(keys, corpora)
    return found.given_to(counted, keys, np.arange(len(keys))) if found else counted


def _embedded(keys: np.ndarray, corpora: Sequence[Dataset]) -> Embedded | None:
    found = [corpus.embedded(keys) for corpus in corpora if corpus.embedding_column]
    return total(filter(None, found)) if any(found) else None


def answered_documents(
    rows: list[LabelledRow], corpora: Sequence[Dataset], leads: bool = False, grouped: bool = False
) -> Documents:
    """For each row of a sheet, the very document that was drawn, even if its cell was cut short.

    If `grouped`, the documents get the corpus's kept columns.
    """
    copies = tokenize_rows(rows, corpora[0].tokenizer_spec.tokenizer(), leads, len(corpora[0].kept))
    digests = np.array([row.digest for row in rows], np.int64)
    pairs = zip(rows, copies.counted.digests, strict=True)
    ids = [row.id for row, digest in pairs if grouped or digest != row.digest]
    found = [corpus.pick(ids) for corpus in corpora if ids]
    pool = Documents.stack([copies, *(_as_examples(each) for each in found if each)])
    named = zip([row.id for row in rows], digests, strict=True)
    places = _places(named, zip(pool.rows["id"].to_pylist(), pool.counted.digests, strict=True))
    if (places < 0).any():  # Ids that are only row numbers change as a corpus grows.
        moved = (_holding(digests[places < 0], corpus) for corpus in corpora)
        pool = Documents.stack([pool, *filter(None, moved)])
        worded = zip(Identities(copies.counted).keys, digests, strict=True)
        held = zip(Identities(pool.counted).keys, pool.counted.digests, strict=True)
        places = np.where(places < 0, _places(worded, held), places)
    if lost := [row.id for row, place in zip(rows, places, strict=True) if place < 0]:
        raise InputError(
            f"The reviewed row of the id {lost[0]!r} does not hold its whole text, and the corpus "
            "has no such text under that id. If the sheet was sorted without all its columns, "
            "undo that. Otherwise delete the row."
        )
    whole = pool.take(places)
    return whole if grouped else Documents(copies.rows, whole.counted)


def _places(wanted: Iterable[Hashable], among: Iterable[Hashable]) -> np.ndarray:
    """Where each is, or -1."""
    place_of = {name: place for place, name in enumerate(among)}
    return np.array([place_of.get(name, -1) for name in wanted])


def _holding(digests: np.ndarray, corpus: Dataset) -> Documents | None:
    found = corpus.sum(
        lambda block: block.take(np.flatnonzero(np.isin(block.counted.digests, digests)))
    )
    return _as_examples(found) if found else None


def _sample(corpus: Dataset) -> TermCounts | None:
    drawn = corpus.sample(SAMPLE_SIZE, corpus.census().documents, SAMPLE_SEED)
    return drawn.counted if drawn else None


def _look_up(warn: Warn, rows: list[LabelledRow], corpus: Dataset) -> Found:
    """The rows whose id the corpus has, and a document for each."""
    found = corpus.pick(row.id for row in rows)
    if found is None:
        raise _none_found(rows)
    found = _as_examples(found)
    place_of: dict[str, int] = {}
    for place, id_ in enumerate(found.rows["id"].to_pylist()):
        if found.counted.digests[place_of.setdefault(id_, place)] != found.counted.digests[place]:
            raise InputError(
                f"The id {id_!r} names several different documents. Give its text instead."
            )
    known = [row for row in rows if row.id in place_of]
    found = found.take(np.array([place_of[row.id] for row in known]))
    check_titles(known, found.counted, corpus.tokenizer_spec.tokenizer(), warn)
    if unknown := sorted({row.id for row in rows}.difference(place_of)):
        warn(f"{len(unknown):,} of the given ids are not in the corpus: {', '.join(unknown[:10])}.")
    return Found(known, found)


def _none_found(rows: list[LabelledRow]) -> InputError:
    cause = f"None of the given ids, such as {rows[0].id!r}, is in the corpus. Check --id-column."
    if any(row.titles for row in rows):
        cause += f" {lacks_text(rows)}. If one is the text, name it with --positives-text-column."
    return InputError(cause)


def _as_examples(found: Documents) -> Documents:
    """A corpus's documents, with the columns that examples have."""
    columns = {"id": id_text(found.rows["id"])}
    for name in found.kept:
        columns[name] = group_of(found.rows[name]) or pa.repeat("", len(found))
    return Documents(pa.table({**columns, "lead": found.rows["lead"]}), found.counted)
