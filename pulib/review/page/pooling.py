"""All that the page needs of Spark: cut the pool as `classify` does, and fetch its text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
from pyspark.sql import functions as F

from pulib.errors import InputError
from pulib.formats.values import id_text
from pulib.learn.auto.pool import Pool
from pulib.learn.corpus import TermStatistics
from pulib.learn.hashing import content_keys, is_among
from pulib.learn.top_k import TopK
from pulib.model.model import Model
from pulib.review.draw import TEXT_KEY
from pulib.review.page.shelf import Card, Shelf
from pulib.spark.corpus import SparkCorpus
from pulib.spark.dataset import Dataset
from pulib.spark.passes import Batches, Partitions
from pulib.text.documents import Documents
from pulib.text.kept import kept_names
from pulib.text.tokenizer import Tokenizer

_MOST_ROWS = 100_000  # A corpus of copies may be far larger than its pool.
_KEPT_CHARACTERS = 2_000

Cards = dict[int, list[Card]]  # By the hash of their text.


def saved_pool(corpus: Dataset, model: Model, seed: int) -> Pool:
    """For a model that is not learned again: the top of its own ranking, and a draw of the rest."""
    vocabulary = model.vocabulary

    def sizes(documents: Documents) -> tuple[int, np.ndarray]:
        terms = documents.counted.encode(vocabulary).indices
        worded = np.count_nonzero(np.diff(documents.counted.counts.indptr))
        return int(worded), np.bincount(terms, minlength=len(vocabulary))

    documents, frequency = corpus.counts_only().sum(sizes) or (0, np.zeros(0))
    if not documents:
        raise InputError("There is nothing to review: no document has text. Check --text-column.")
    terms = TermStatistics(frequency, frequency, frequency.sum(), documents)
    none = np.zeros(0, np.int64)
    labelled = model.tokenizer_spec.tokenizer().count([])
    labels = np.zeros((0, len(model.topics)))
    data = SparkCorpus.of(corpus, labelled, labels, vocabulary, terms, none)
    pool = Pool.sample(data, seed)
    return pool if pool.is_whole_corpus else pool.with_top(data, model.scorer.score, seed)


def fetch_shelf(
    rows: Partitions,
    kept: Sequence[str],
    corpus: Dataset,
    model: Model,
    pool: Pool,
    also: Sequence[int],
) -> Shelf:
    """The pool's documents, and `also` those of these digests.

    `rows` end in the `kept` columns and a title. `corpus` is the same rows `with_keys`.
    """
    whole = pool.is_whole_corpus and pool.copies.sum() <= _MOST_ROWS
    found = _members(corpus, model.vocabulary, None if whole else pool.block.keys, also)
    assert found.counts is not None
    whole = whole and found.counts.sum() <= _MOST_ROWS
    texts = found.items.rows[TEXT_KEY].to_numpy()
    fetched = _cards(rows, kept, model, np.sort(texts), whole)
    if len(fetched) < len(set(texts)):
        raise InputError("The documents changed while they were read. Run the command again.")
    cards = [sorted(fetched[key]) for key in texts.tolist()]
    counted = found.items.counted.take(np.repeat(np.arange(len(cards)), list(map(len, cards))))
    flat = [card for copies in cards for card in copies]
    return Shelf.of(flat, counted, model, pool, None if whole else found.counts)


def _members(
    corpus: Dataset, vocabulary: pa.StringArray, keys: np.ndarray | None, also: Sequence[int]
) -> TopK[Documents]:
    """One document for each of the content `keys` or, with none, for each text."""
    digests = np.array(also, np.int64)

    def from_block(documents: Documents) -> TopK[Documents]:
        counted, names = documents.counted, documents.rows[TEXT_KEY].to_numpy()
        named, wanted = np.isin(counted.digests, digests), np.diff(counted.counts.indptr) > 0
        if keys is not None:
            content = content_keys(counted.encode(vocabulary))
            wanted &= is_among(content, keys)
            names = np.where(named, counted.digests, content.view(np.int64))
        ones, limit = np.ones(len(names)), 2 * _MOST_ROWS
        return TopK.select(documents, names, limit, names, ones, eligible=wanted | named)

    return corpus.sum(from_block)


def _cards(
    rows: Partitions, kept: Sequence[str], model: Model, keys: np.ndarray, every_copy: bool
) -> Cards:
    spec = model.tokenizer_spec

    def read(batches: Batches) -> Iterator[Cards]:
        for batch in batches:
            wanted = batch.filter(is_among(batch["key"].to_numpy(), keys))
            yield from ({key: [card]} for key, card in _read(wanted, kept, spec.tokenizer()))

    def merge(left: Cards, right: Cards) -> Cards:
        for key, cards in right.items():
            held = left.setdefault(key, [])
            held += cards
            if not every_copy:
                held[:] = [min(held)]
        return left

    cells = (F.col(name).cast("string") for name in kept_names(len(kept) + 1))
    starts = [F.substring(cell, 1, _KEPT_CHARACTERS) for cell in cells]
    frame = rows.frame.select(F.xxhash64("text").alias("key"), "id", "text", *starts)
    names = ["key", "id", "text", *kept_names(len(starts))]
    return replace(rows, frame=frame.toDF(*names)).reduce(read, merge) or {}


def _read(
    batch: pa.RecordBatch, kept: Sequence[str], tokenizer: Tokenizer
) -> Iterator[tuple[int, Card]]:
    cells = [column.fill_null("").cast(pa.binary()) for column in batch.columns[3:]]
    columns = (batch["key"], id_text(batch["id"]).fill_null(""), batch["text"], *cells)
    for key, id_, text, *raw in zip(*(each.to_pylist() for each in columns), strict=True):
        *values, title = (each.decode(errors="replace") for each in raw)
        yield key, Card.of(id_, text, tuple(zip(kept, values, strict=True)), title, tokenizer)
