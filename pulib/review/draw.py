"""Draw a review's rows from a corpus. Only some candidates and their texts reach the driver."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyspark.sql import functions as F

from pulib.formats.sheet import SheetRow, Stratum
from pulib.formats.spreadsheet import MOST_CHARACTERS
from pulib.formats.values import id_text
from pulib.learn.audit_plan import Draw, Pick, Plan, lowest_keys
from pulib.learn.hashing import uniform
from pulib.learn.top_k import TopK
from pulib.model.model import Model
from pulib.model.predictions import Predictor
from pulib.review.asking import Asking, Candidates
from pulib.review.corpus import kept_cells
from pulib.spark.cells import checked_texts
from pulib.spark.dataset import Dataset
from pulib.spark.passes import Batches, Partitions
from pulib.text.documents import Documents
from pulib.text.kept import is_kept, kept_name
from pulib.text.spec import TokenizerSpec
from pulib.text.tokenizer import Tokenizer

TEXT_KEY = kept_name(0)


class Text(NamedTuple):
    id: str
    start: str  # More than a sheet can show.
    digest: int
    kept: tuple[tuple[str, str], ...]  # Each kept column's name and value.

    def row(self, topic: str, purpose: str, stratum: Stratum | None = None) -> SheetRow:
        return SheetRow(topic, self.start, self.id, purpose, self.digest, stratum, kept=self.kept)


def shuffled(rows: list[SheetRow], seed: int) -> list[SheetRow]:
    """One topic at a time, and in no order that would hint at a row's score."""
    chance = uniform(np.array([row.digest for row in rows], np.int64).view(np.uint64), seed)
    return [rows[index] for index in np.lexsort((chance, np.array([row.topic for row in rows])))]


def with_keys(rows: Partitions) -> Partitions:
    """With a hash of the text as the one kept column."""
    bare = rows.frame.drop(*filter(is_kept, rows.frame.columns))
    return replace(rows, frame=bare.withColumn(TEXT_KEY, F.xxhash64("text")))


def keyed_dataset(rows: Partitions, model: Model) -> Dataset:
    """The rows `with_keys`, as the model reads them."""
    spec, embedding = model.tokenizer_spec, model.embedding_column
    return Dataset.of_text(with_keys(rows), ["key"], spec, False, embedding_column=embedding)


def draw_questions(dataset: Dataset, model: Model, topics: list[Asking]) -> list[Candidates]:
    predictor = Predictor(model)

    def from_block(documents: Documents) -> list[Candidates]:
        predictions, texts = predictor(documents.counted), documents.rows[TEXT_KEY].to_numpy()
        return [topic.candidates(predictions, texts) for topic in topics]

    return dataset.sum(from_block) or []


def draw_audits(dataset: Dataset, model: Model, plans: dict[int, Plan]) -> dict[int, list[Pick]]:
    """What each topic's plan draws from the documents that have no label for it."""
    predictor = Predictor(model)

    def from_block(documents: Documents) -> list[Draw]:
        predictions = predictor(documents.counted)
        texts, ids = (documents.rows[name].to_numpy() for name in (TEXT_KEY, "id_hash"))
        return [
            plan.draw(
                *(each[predictions.open[:, t]] for each in (predictions.scores[:, t], texts, ids))
            )
            for t, plan in plans.items()
        ]

    return {t: each.picks() for t, each in zip(plans, dataset.sum(from_block), strict=True)}


def search(
    rows: Partitions, spec: TokenizerSpec, query: re.Pattern[str], size: int, seed: int
) -> tuple[int, list[int]]:
    """How many rows match, and the keys of a uniform sample of their distinct texts."""

    def sample(batches: Batches) -> Iterator[tuple[int, TopK[np.ndarray]]]:
        for batch in checked_texts(batches):
            texts = map(spec.tokenizer().searchable, batch["text"].to_pylist())
            matches = [bool(query.search(text)) for text in texts]
            keys = batch[TEXT_KEY].to_numpy()[np.array(matches, bool)]
            yield len(keys), lowest_keys(keys, uniform(keys.view(np.uint64), seed), size)

    found = rows.reduce(sample)
    return (found[0], found[1].items.tolist()) if found else (0, [])


def fetch(
    rows: Partitions, spec: TokenizerSpec, keys: Collection[int], kept: Sequence[str] = ()
) -> dict[int, Text]:
    """The readable text of each key, with the least of the ids that it has."""

    def texts(batches: Batches) -> Iterator[dict[int, Text]]:
        for batch in batches:
            yield from ({key: text} for key, text in _texts(batch, spec.tokenizer(), kept))

    def merge(left: dict[int, Text], right: dict[int, Text]) -> dict[int, Text]:
        left.update({key: min(text, left.get(key, text)) for key, text in right.items()})
        return left

    if not keys:
        return {}
    cells = kept_cells(rows.frame)[: len(kept)]
    frame = rows.frame.select("id", "text", F.xxhash64("text").alias("key"), *cells)
    wanted = frame.where(f"key in ({', '.join(f'{key:d}L' for key in keys)})")
    return replace(rows, frame=wanted).reduce(texts, merge)


def _texts(
    batch: pa.RecordBatch, tokenizer: Tokenizer, kept: Sequence[str]
) -> Iterator[tuple[int, Text]]:
    ids = id_text(batch["id"]).fill_null("")
    cells = [column.cast(pa.string()).fill_null("") for column in batch.columns[3:]]
    columns = (each.to_pylist() for each in (batch["key"], ids, batch["text"], *cells))
    for key, id_, text, *values in zip(*columns, strict=True):
        start = tokenizer.readable(text)[: 2 * MOST_CHARACTERS + 1]
        yield key, Text(id_, start, tokenizer.digest(text), tuple(zip(kept, values, strict=True)))
