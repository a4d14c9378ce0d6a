"""From labelled rows to `Examples`: set notices aside, tokenize, and merge copies."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pulib.errors import InputError, Warn
from pulib.learn.block import Label
from pulib.learn.hashing import uniform
from pulib.model.examples import Examples, LabelledRow, topics_of
from pulib.model.identity import Identities
from pulib.text.documents import Documents
from pulib.text.embeddings import no_embeddings, stack_embeddings
from pulib.text.kept import kept_name
from pulib.text.notices import without_notices
from pulib.text.tokenizer import Tokenizer
from pulib.text.vocabulary import TermCounts

SAMPLE_SIZE, SAMPLE_SEED = 2000, 0  # The corpus's documents that tell a notice from usual text.
_MOST_QUOTED, _QUOTED_CHARACTERS = 3, 80

Sample = Callable[[], TermCounts | None]


class Found(NamedTuple):
    """Rows that stand for documents of the corpus, and for each of them that document."""

    rows: list[LabelledRow]
    documents: Documents  # With the columns that `tokenize_rows` gives.


def label_texts(
    rows: list[LabelledRow],
    tokenizer: Tokenizer,
    sample: Sample,
    warn: Warn,
    found: Sequence[Found] = (),
    *,
    leads: bool = True,
    kept: int = 0,
) -> Examples:
    """`rows` hold their texts. `sample` draws from the corpus, only if examples share a passage.

    Without `leads` no text is kept or quoted. `kept` is the number of kept columns.
    """
    labelled = [*rows, *(row for each in found for row in each.rows)]
    topics = topics_of(labelled)
    parts = [each.documents for each in found]
    given = Documents.stack([tokenize_rows(rows, tokenizer, leads, kept), *parts])
    shortened = _without_notices(rows, tokenizer, cache(sample), warn, leads)
    trained = given
    if shortened != rows:
        trained = Documents.stack([tokenize_rows(shortened, tokenizer, leads, kept), *parts])
    return _merge_copies(topics, labelled, trained, Identities(given.counted).keys, warn)


def sample_of(corpus: TermCounts) -> TermCounts:
    """The same documents as Spark draws from this corpus."""
    filled = np.flatnonzero(np.diff(corpus.counts.indptr))
    ranks = uniform(corpus.digests[filled].view(np.uint64), SAMPLE_SEED)
    return corpus.take(filled[np.argsort(ranks)[:SAMPLE_SIZE]])


def tokenize_rows(
    rows: list[LabelledRow], tokenizer: Tokenizer, leads: bool, kept: int
) -> Documents:
    """With the columns `id`, the kept ones and `lead`, all as text."""
    columns = {"id": [row.id for row in rows], "text": [row.text for row in rows]}
    for index in range(kept):
        columns[kept_name(index)] = [
            row.groups[index] if row.label > 0 and row.groups else "" for row in rows
        ]
    table = pa.table(columns, pa.schema([(name, pa.string()) for name in columns]))
    documents = Documents.of(table, tokenizer, leads)
    own = [np.frombuffer(row.embedding, np.float16)[None] for row in rows]
    embeddings = stack_embeddings([no_embeddings(0), *own])
    return replace(documents, counted=replace(documents.counted, embeddings=embeddings))


def _without_notices(
    rows: list[LabelledRow], tokenizer: Tokenizer, sample: Sample, warn: Warn, quoting: bool
) -> list[LabelledRow]:
    """A text that several rows hold loses the same in all of them, so it stays one document."""
    now = {row.text: row.text or "" for row in rows}
    by_topic = defaultdict(list)
    for row in rows:
        if row.label == Label.EXAMPLE:
            by_topic[row.topic or ""].append(row.text)
    for topic, given in sorted(by_topic.items()):
        texts = [now[text] for text in given]
        if not without_notices(texts, tokenizer, None)[1]:
            continue
        shortened, passages = without_notices(texts, tokenizer, sample())
        shortened = _keeping_keywords(texts, shortened, tokenizer)
        now.update(zip(given, shortened, strict=True))
        if changed := sum(map(str.__ne__, texts, shortened)):
            warn(f"{topic}: {_set_aside(changed, passages if quoting else [])}")
    return [row._replace(text=now[row.text]) for row in rows]


def _keeping_keywords(texts: list[str], shortened: list[str], tokenizer: Tokenizer) -> list[str]:
    """A word that all the examples hold, and most of them outside a notice, stays in all.

    It shows that a search found them, which the estimate must know.
    """
    counted = tokenizer.count([*texts, *shortened])
    before, after = counted.counts[: len(texts)] > 0, counted.counts[len(texts) :] > 0
    shared = np.flatnonzero(
        (before.sum(axis=0) == len(texts)) & (after.sum(axis=0) > len(texts) / 2)
    )
    words = counted.terms.take(shared).to_numpy(zero_copy_only=False)
    lost = ~after[:, shared].toarray()
    return [" ".join([text, *words[row]]) for text, row in zip(shortened, lost, strict=True)]


def _set_aside(examples: int, passages: list[str]) -> str:
    quoted = ", ".join(f"“{_start(each)}”" for each in passages[:_MOST_QUOTED])
    return (
        f"{examples:,} examples share text word for word that is rare in the corpus. It was set "
        f"aside, so that it is not taken for the topic{': ' if quoted else ''}{quoted}."
    )


def _start(passage: str) -> str:
    return passage[:_QUOTED_CHARACTERS] + "…" * (len(passage) > _QUOTED_CHARACTERS)


def _merge_copies(
    topics: list[str], rows: list[LabelledRow], documents: Documents, given: np.ndarray, warn: Warn
) -> Examples:
    """Each document once, with all its labels. `given` has the rows' keys with their notices."""
    filled = np.flatnonzero(np.diff(documents.counted.counts.indptr))
    if len(filled) < len(rows):
        warn(f"{len(rows) - len(filled):,} labelled rows have no words, and are left out.")
    # Rows that were the same with their notices are the same without.
    _, earliest, alike = np.unique(given[filled], True, True)
    trained = filled[earliest[alike]]
    keys = Identities(documents.counted).keys[trained]
    _, first, merged = np.unique(keys, True, True)
    labels = _labels(topics, [rows[index] for index in filled], merged)
    owned = np.unique([np.append(keys, given[filled]), np.tile(merged, 2)], axis=1)
    return Examples(topics, documents.take(trained[first]), labels, *owned)


def _labels(topics: list[str], rows: list[LabelledRow], places: np.ndarray) -> np.ndarray:
    """Where labels agree, an example or a known negative outranks an answer."""
    labels = np.zeros((places.max(initial=-1) + 1, len(topics)), np.int8)
    columns = {None: slice(None)} | {name: slice(t, t + 1) for t, name in enumerate(topics)}
    for place, row in zip(places, rows, strict=True):
        known = labels[place, columns[row.topic]]
        if (clashes := known * row.label.value < 0).any():
            raise InputError(
                f"The text of {row.id} is given both as positive and as negative "
                f"for {row.topic or topics[clashes.argmax()]!r}. Remove one of the two."
            )
        known[(known == 0) | (np.abs(known) > abs(row.label))] = row.label
    return labels
