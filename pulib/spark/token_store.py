"""A corpus stored as its tokenized blocks, so that MeCab need not run again."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pyspark.sql.types import StructType

from pulib import __version__, formats
from pulib.errors import InputError
from pulib.model.census import Census
from pulib.spark.dataset import Blocks, Dataset
from pulib.spark.inputs import Input
from pulib.spark.locations import Location, literal
from pulib.spark.packing import DOCUMENTS_SCHEMA, pack_documents, unpack_documents
from pulib.spark.passes import Batches, Partitions
from pulib.spark.publishing import read_record
from pulib.text.recipe import Recipe

FORMAT = 1
_BLOCKS = "blocks"
_TASK_BYTES = 64_000_000
# One row is megabytes, so the writer must weigh its buffer after each.
_WRITER_OPTIONS = {
    "parquet.block.size": "8000000",
    "parquet.page.size.row.check.min": "1",
    "parquet.page.size.row.check.max": "1",
    "parquet.enable.dictionary": "false",
    "parquet.column.statistics.enabled": "false",
}


def write_store(dataset: Dataset, folder: Location) -> tuple[dict[str, Any], Census]:
    """Returns the facts that run.json must hold under `store`, and what was written."""
    census, id_limit = dataset.partitions.session.accumulator(Census.__add__), dataset.id_limit

    def pack(blocks: Blocks) -> Batches:
        for documents in blocks:
            census.add(Census.of(documents, id_limit))
            yield pack_documents(documents)

    writer = dataset.map(pack, DOCUMENTS_SCHEMA).frame.write.options(**_WRITER_OPTIONS)
    writer.parquet((folder / _BLOCKS).uri)
    columns = dataset.columns.jsonValue()
    facts = {"format": FORMAT, "tokenizer": dataset.recipe.to_json(), "columns": columns}
    return facts, census.value or Census.nothing()


@dataclass(frozen=True)
class TokenStore:
    """One store, or several that were made alike."""

    source: Input
    recipe: Recipe
    columns: StructType

    @staticmethod
    def at(source: Input) -> "TokenStore | None":
        """None if the input is text."""
        stores = [(read_record(root) or {}).get("store") for root in source.roots]
        if not any(stores):
            return None
        facts = stores[0]
        if facts is None or any(other != facts for other in stores):
            raise InputError(
                f"{source.name} are not all token stores with the same settings and columns. "
                "Tokenize them alike."
            )
        if facts["format"] != FORMAT:
            raise InputError(
                f"The token store {source.name} has format {facts['format']}, but pulib "
                f"{__version__} reads format {FORMAT}. Upgrade pulib."
            )
        if source.where:
            raise InputError(
                f"--where cannot filter the token store {source.name}. Give it to `pulib tokenize`."
            )
        return TokenStore(
            source, Recipe.from_json(facts["tokenizer"]), StructType.fromJson(facts["columns"])
        )

    def dataset(self, recipe: Recipe, kept: Sequence[str], leads: bool) -> Dataset:
        name, session = f"The token store {self.source.name}", self.source.session
        if differences := self.recipe.differences(recipe):
            raise InputError(
                f"{name} was made with another {', '.join(differences)}. "
                "Tokenize again with this run's settings, or give the text itself."
            )
        stored = self.columns.names[1:]
        matches = [formats.match_column(wanted, stored, name) for wanted in kept]
        if None in matches:
            missing = kept[matches.index(None)]
            raise InputError(
                f"{name} has no column {missing!r}. Tokenize again with --keep {missing}."
            )
        positions = [stored.index(match) for match in matches if match]
        columns = StructType([self.columns[0]])
        for wanted, position in zip(kept, positions, strict=True):
            columns.add(wanted, self.columns[position + 1].dataType)
        paths = [literal((root / _BLOCKS).uri) for root in self.source.roots]
        frame = session.spark.read.schema(DOCUMENTS_SCHEMA).parquet(*paths)
        count = max(session.cores, math.ceil(self.source.describe()["bytes"] / _TASK_BYTES))
        partitions = Partitions(session, frame.coalesce(count), count)
        return Dataset(partitions, partial(_read, positions, leads), columns, recipe)


def _read(positions: list[int], leads: bool, batches: Batches) -> Blocks:
    stored = ["id", *(f"kept_{position}" for position in positions), "id_hash", "lead"]
    wanted = ["id", *(f"kept_{index}" for index in range(len(positions))), "id_hash", "lead"]
    for documents in unpack_documents(batches):
        documents = replace(documents, rows=documents.rows.select(stored).rename_columns(wanted))
        yield documents if leads else documents.without_leads()
