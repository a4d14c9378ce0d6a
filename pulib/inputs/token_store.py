"""A corpus stored as its tokenized blocks, so that MeCab need not run again."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from pyspark.sql.types import StructType

from pulib import __version__, formats
from pulib.errors import InputError
from pulib.formats.columns import fold
from pulib.inputs.input import Input
from pulib.inputs.sources import StoreSource
from pulib.model.census import Census
from pulib.record.tokens import StoreFacts
from pulib.spark.dataset import Blocks, Dataset
from pulib.spark.packing import DOCUMENTS_SCHEMA, pack_documents, unpack_documents
from pulib.spark.passes import Batches, Partitions
from pulib.spark.spreading import TASK_BYTES
from pulib.storage.location import Location, literal
from pulib.storage.output import write_parts
from pulib.text.kept import kept_name, kept_names
from pulib.text.spec import TokenizerSpec

FORMAT = 2
_BLOCKS = "blocks"
# One row is megabytes, so the writer must weigh its buffer after each.
_WRITER_OPTIONS = {
    "parquet.block.size": "8000000",
    "parquet.page.size.row.check.min": "1",
    "parquet.page.size.row.check.max": "1",
    "parquet.enable.dictionary": "false",
    "parquet.column.statistics.enabled": "false",
}


def write_store(dataset: Dataset, folder: Location) -> tuple[StoreFacts, Census]:
    """Returns the facts that run.json must hold under `store`, and what was written."""
    census, id_limit = dataset.partitions.session.accumulator(Census.__add__), dataset.id_limit

    def pack(blocks: Blocks) -> Batches:
        for documents in blocks:
            census.add(Census.of(documents, id_limit))
            yield pack_documents(documents)

    writer = dataset.map(pack, DOCUMENTS_SCHEMA).frame.write.options(**_WRITER_OPTIONS)
    write_parts(writer, folder / _BLOCKS)
    columns = dataset.columns.jsonValue()
    facts = StoreFacts(format=FORMAT, tokenizer=dataset.tokenizer_spec.to_json(), columns=columns)
    if dataset.embedding_column:
        facts.embedding_column = dataset.embedding_column
    return facts, census.value or Census.nothing()


@dataclass(frozen=True)
class TokenStore:
    """One store, or several that were made alike."""

    source: Input
    tokenizer_spec: TokenizerSpec
    columns: StructType
    id_columns: set[str]  # Where its ids came from.
    embedding_column: str | None  # Where any embeddings came from.

    @staticmethod
    def at(source: Input) -> "TokenStore | None":
        """None if the input is text."""
        records = [each.record for each in source.sources if isinstance(each, StoreSource)]
        if not records:
            return None
        stores = [record.result.store for record in records]
        if (latest := max(facts.format for facts in stores)) > FORMAT:
            raise InputError(
                f"The token store {source.name} has format {latest}, but pulib "
                f"{__version__} reads formats up to {FORMAT}. Upgrade pulib."
            )
        made = [(TokenizerSpec.from_json(facts.tokenizer), facts.columns) for facts in stores]
        if made != made[:1] * len(source.sources):
            raise InputError(
                f"{source.name} are not all token stores with the same settings and columns. "
                "Tokenize them alike, as `pulib tokenize --model` does."
            )
        if source.where:
            raise InputError(
                f"--where cannot filter the token store {source.name}. Give it to `pulib tokenize`."
            )
        tokenizer_spec, columns = made[0][0], StructType.fromJson(made[0][1])
        id_columns = {fold(record.run.settings["id_column"] or "id") for record in records}
        embedding = next(filter(None, (facts.embedding_column for facts in stores)), None)
        return TokenStore(source, tokenizer_spec, columns, id_columns, embedding)

    def dataset(
        self,
        tokenizer_spec: TokenizerSpec,
        id_column: str | None,
        kept: Sequence[str],
        leads: bool,
        embedding: str | None,
    ) -> Dataset:
        name, session = f"The token store {self.source.name}", self.source.session
        if id_column and self.id_columns != {fold(id_column)}:
            raise InputError(
                f"{name} was made with another --id-column. Leave that option out, or tokenize "
                f"again with --id-column {id_column}."
            )
        if embedding and fold(embedding) != fold(self.embedding_column or ""):
            raise InputError(
                f"{name} lacks the embeddings of the column {embedding!r}. "
                f"Tokenize again with --embedding-column {embedding}."
            )
        if differences := self.tokenizer_spec.differences(tokenizer_spec):
            raise InputError(
                f"{name} was made with another {', '.join(differences)}. "
                "Tokenize again with this run's settings, or give the text itself."
            )
        if self.tokenizer_spec.cleaning != tokenizer_spec.cleaning:
            raise InputError(
                f"{name} and this run's model or corpus were made by versions of pulib that clean "
                "text differently. Tokenize again with --model OUT/model, or give the text itself."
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
        stores = [each for each in self.source.sources if isinstance(each, StoreSource)]
        paths = [literal(file.uri) for each in stores for file in each.listed(_BLOCKS)]
        frame = session.spark.read.schema(DOCUMENTS_SCHEMA).parquet(*paths)
        count = max(session.cores, math.ceil((self.source.describe().bytes or 0) / TASK_BYTES))
        frame = frame if embedding else frame.drop("embeddings")
        partitions = Partitions(session, frame.coalesce(count), count)
        read = partial(_read, positions, leads)
        return Dataset(partitions, read, columns, tokenizer_spec, embedding)


def _read(positions: list[int], leads: bool, batches: Batches) -> Blocks:
    stored = ["id", *(kept_name(position) for position in positions), "id_hash", "lead"]
    wanted = ["id", *kept_names(len(positions)), "id_hash", "lead"]
    for documents in unpack_documents(batches):
        documents = replace(documents, rows=documents.rows.select(stored).rename_columns(wanted))
        yield documents if leads else documents.without_leads()
