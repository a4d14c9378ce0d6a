"""Turn marks into labelled documents: look up ids, tokenize texts, and merge copies."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from pulib.commands.examples import MAX_TOPICS, Examples, Mark
from pulib.errors import InputError, Warn
from pulib.formats.columns import fold
from pulib.learn.block import Label
from pulib.model.tally import group_of
from pulib.spark.cells import id_text
from pulib.spark.dataset import Dataset
from pulib.text.documents import Documents


def label_documents(
    marks: list[Mark], corpus: Dataset, leads: bool, warn: Warn, others: Sequence[Dataset] = ()
) -> Examples:
    """`others` are where a review's rows may come from, besides the corpus."""
    topics = sorted({mark.topic for mark in marks if mark.topic and mark.label == Label.EXAMPLE})
    if len(topics) > MAX_TOPICS:
        raise InputError(
            f"The examples name {len(topics):,} topics, and the limit is {MAX_TOPICS}. "
            "Check --topic-column, or split them between runs."
        )
    spellings = {fold(topic): topic for topic in topics}
    if twin := next((topic for topic in topics if spellings[fold(topic)] != topic), None):
        raise InputError(
            f"The topics {twin!r} and {spellings[fold(twin)]!r} differ only in case, width or "
            "spaces. Spell them alike."
        )
    if strangers := {mark.topic for mark in marks if mark.topic}.difference(topics):
        raise InputError(f"The topic {min(strangers)!r} has no examples. Check its spelling.")
    written = [mark for mark in marks if mark.text is not None and mark.digest is None]
    parts = [(written, _tokenize(written, corpus, leads))] if written else []
    if named := [mark for mark in marks if mark.text is None]:
        parts.append(_look_up(warn, named, corpus))
    if answered := [mark for mark in marks if mark.digest is not None]:
        # Kept columns are compared across all the positives, so these follow the other examples.
        grouped = any(any(mark.groups) for mark in written) or bool(named and corpus.kept)
        parts.append((answered, answered_documents(answered, [corpus, *others], leads, grouped)))
    marks = [mark for some, _ in parts for mark in some]
    return _merge(warn, topics, marks, Documents.stack([documents for _, documents in parts]))


def answered_documents(
    marks: list[Mark], corpora: Sequence[Dataset], leads: bool = False, grouped: bool = False
) -> Documents:
    """For each row of a sheet, the very document that was drawn, even if its cell was cut short.

    If `grouped`, the documents get the corpus's kept columns.
    """
    copies = _tokenize(marks, corpora[0], leads)
    pairs = zip(marks, copies.counted.digests, strict=True)
    ids = [mark.id for mark, digest in pairs if grouped or digest != mark.digest]
    found = [corpus.pick(ids) for corpus in corpora if ids]
    pool = Documents.stack([copies, *(_as_examples(each) for each in found if each)])
    names = zip(pool.rows["id"].to_pylist(), pool.counted.digests.tolist(), strict=True)
    row_of = {name: row for row, name in enumerate(names)}
    if lost := [mark.id for mark in marks if (mark.id, mark.digest) not in row_of]:
        raise InputError(
            f"The reviewed row of the id {lost[0]!r} does not hold its whole text, and the corpus "
            "has no such text under that id. If the sheet was sorted without all its columns, "
            "undo that. Otherwise delete the row."
        )
    whole = pool.take(np.array([row_of[mark.id, mark.digest] for mark in marks]))
    return whole if grouped else Documents(copies.rows, whole.counted)


def _tokenize(marks: list[Mark], corpus: Dataset, leads: bool) -> Documents:
    columns = {"id": [mark.id for mark in marks], "text": [mark.text for mark in marks]}
    for index in range(len(corpus.kept)):
        columns[f"kept_{index}"] = [
            m.groups[index] if m.label > 0 and m.groups else "" for m in marks
        ]
    table = pa.table(columns, pa.schema([(name, pa.string()) for name in columns]))
    return Documents.of(table, corpus.recipe.tokenizer(), leads)


def _look_up(warn: Warn, marks: list[Mark], corpus: Dataset) -> tuple[list[Mark], Documents]:
    """The marks whose id the corpus has, and a document for each."""
    found = corpus.pick(mark.id for mark in marks)
    if found is None:
        raise InputError(
            f"None of the given ids, such as {marks[0].id!r}, is in the corpus. Check --id-column."
        )
    found = _as_examples(found)
    row_of: dict[str, int] = {}
    for row, id_ in enumerate(found.rows["id"].to_pylist()):
        if found.counted.digests[row_of.setdefault(id_, row)] != found.counted.digests[row]:
            raise InputError(
                f"The id {id_!r} names several different documents. Give its text instead."
            )
    if unknown := sorted({mark.id for mark in marks}.difference(row_of)):
        warn(f"{len(unknown):,} of the given ids are not in the corpus: {', '.join(unknown[:10])}.")
    known = [mark for mark in marks if mark.id in row_of]
    return known, found.take(np.array([row_of[mark.id] for mark in known]))


def _as_examples(found: Documents) -> Documents:
    """A corpus's documents, with the columns that examples have."""
    columns = {"id": id_text(found.rows["id"])}
    for name in found.kept:
        columns[name] = group_of(found.rows[name]) or pa.repeat("", len(found))
    return Documents(pa.table({**columns, "lead": found.rows["lead"]}), found.counted)


def _merge(warn: Warn, topics: list[str], marks: list[Mark], documents: Documents) -> Examples:
    filled = np.flatnonzero(np.diff(documents.counted.counts.indptr))
    if len(filled) < len(marks):
        warn(f"{len(marks) - len(filled):,} labelled rows have no words, and are left out.")
    _, first, merged = np.unique(documents.counted.digests[filled], True, True)
    labels = np.zeros((len(first), len(topics)), np.int8)
    columns = {None: slice(None)} | {name: slice(t, t + 1) for t, name in enumerate(topics)}
    for row, mark in zip(merged, (marks[index] for index in filled), strict=True):
        known = labels[row, columns[mark.topic]]
        if (clashes := known * mark.label.value < 0).any():
            raise InputError(
                f"The text of {mark.id} is given both as positive and as negative "
                f"for {mark.topic or topics[clashes.argmax()]!r}. Remove one of the two."
            )
        known[known == Label.UNLABELED.value] = mark.label
    return Examples(topics, documents.take(filled[first]), labels)
