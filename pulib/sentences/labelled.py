"""Read a table of labelled sentences onto the driver."""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pulib.errors import InputError, Warn
from pulib.formats.values import names_in
from pulib.inputs.corpus import choose_tokenizer, layout_of
from pulib.inputs.given import Inputs
from pulib.inputs.sources import ROW
from pulib.model.examples import MAX_EXAMPLES
from pulib.model.sentences import TokenizedSentences
from pulib.record.base import Counts
from pulib.sentences.votes import Labelled, Vote, count_votes
from pulib.settings.sentence_commands import LabelledSettings
from pulib.spark.cells import checked_table
from pulib.spark.spreading import collect
from pulib.text.spec import TokenizerSpec

MAX_ROLES = 50
_SEPARATOR = re.compile("[,;|、，；]")

Row = dict[str, Any]


@dataclass(frozen=True)
class LabelledSentences:
    tokenizer_spec: TokenizerSpec
    tokenized: TokenizedSentences
    roles: dict[str, np.ndarray]  # Which sentences have each role; the commonest role first.

    def role(self, name: str) -> np.ndarray:
        if name not in self.roles:
            raise InputError(
                f"No sentence has the role {name!r}. Give --role one of: {', '.join(self.roles)}."
            )
        return self.roles[name]

    def counts(self) -> Counts:
        documents = self.tokenized.documents
        return Counts(documents=int(documents[-1]) + 1, sentences=len(documents))


def read_labelled(inputs: Inputs, settings: LabelledSettings, warn: Warn) -> LabelledSentences:
    tokenizer_spec = choose_tokenizer(inputs, settings, "input")
    sentences = count_votes(_votes(_read_rows(inputs, settings), warn))
    if settings.voter_column and all(each.voters == 1 for each in sentences):
        warn("No sentence has more than one voter, so every vote stands.")
    documents = pd.factorize(pd.Series([each.document for each in sentences]), sort=True)[0]
    order = np.argsort(documents, kind="stable")
    sentences = [sentences[row] for row in order]
    roles = _roles(sentences, settings.label_column)
    tokenized = TokenizedSentences.of(
        (each.text for each in sentences), documents[order], tokenizer_spec
    )
    return LabelledSentences(tokenizer_spec, tokenized, roles)


def _votes(rows: list[Row], warn: Warn) -> list[Vote]:
    """In reading order."""
    written = [row for row in rows if row["text"].strip()]
    if len(written) < len(rows):
        warn(f"{len(rows) - len(written):,} rows have no text, and are left out.")
    for kind in ("document", "position", "voter", "sentence"):
        _refuse_gaps(written, kind)
    if written and written[0]["document"] is None:
        warn("No column names the documents, so each sentence stands alone. See --document-column.")
    return [_vote(row) for row in sorted(written, key=_reading_order)]


def _read_rows(inputs: Inputs, settings: LabelledSettings) -> list[Row]:
    """With `id` as the row's place in its file, and None for each column that is not there."""
    named = {
        "roles": settings.label_column,
        "document": settings.document_column,
        "position": settings.position_column,
        "voter": settings.voter_column,
        "sentence": settings.id_column,
    }
    required = {kind: column for kind, column in named.items() if column}
    usual = {"document": "doc_id", "position": "position"}
    optional = {kind: column for kind, column in usual.items() if kind not in required}
    layout = layout_of(settings, list(required.values()))
    layout = replace(layout, id=None, usual_id=ROW, optional=list(optional.values()))
    source = inputs.tables["input"]
    table = collect(source.read(layout, inputs.scratch), MAX_EXAMPLES, source.name)
    if table is None:
        raise InputError(f"{source.name} has no rows. Give it labelled sentences.")
    rows = checked_table(table).rename_columns(["id", "text", *required, *optional]).to_pylist()
    return [dict.fromkeys(named) | _without_blanks(row) for row in rows]


def _without_blanks(row: Row) -> Row:
    blank = [kind for kind, cell in row.items() if cell == "" or pd.isna(cell) is True]
    return row | dict.fromkeys(blank) | {"text": row["text"]}


def _refuse_gaps(rows: list[Row], kind: str) -> None:
    gaps = [row["id"] for row in rows if row[kind] is None]
    if 0 < len(gaps) < len(rows):
        raise InputError(
            f"{len(gaps):,} rows name no {kind}, such as {min(gaps)}, though the others do. "
            "Fill in every row."
        )


def _reading_order(row: Row) -> tuple[float, str, int]:
    file, _, number = row["id"].rpartition(":")
    if not file and row["document"] is not None and row["position"] is None:
        raise InputError("A table's rows have no order. Give --position-column.")
    return _position(row), file, int(number) if file else 0


def _position(row: Row) -> float:
    try:
        return math.inf if row["position"] is None else float(row["position"])
    except (TypeError, ValueError):
        raise InputError(
            f"The position of {row['id']} is {row['position']!r}. Give --position-column numbers."
        ) from None


def _vote(row: Row) -> Vote:
    sentence = str((_position(row), row["text"]) if row["sentence"] is None else row["sentence"])
    document = sentence if row["document"] is None else str(row["document"])
    return Vote(document, sentence, row["text"], str(row["voter"]), _role_names(row["roles"]))


def _role_names(cell: Any) -> list[str]:
    """
    >>> _role_names("purpose; method"), _role_names('["a, b"]'), _role_names(None)
    (['purpose', 'method'], ['a, b'], [])
    """
    is_plain = isinstance(cell, str) and not cell.startswith("[")
    return names_in(_SEPARATOR.split(cell) if is_plain else cell)


def _roles(sentences: list[Labelled], column: str) -> dict[str, np.ndarray]:
    counts = Counter(role for each in sentences for role in each.roles)
    if not 0 < len(counts) <= MAX_ROLES:
        raise InputError(
            f"The column {column!r} gives sentences {len(counts):,} roles, where 1 to {MAX_ROLES} "
            "are expected. Check --label-column."
        )
    names = sorted(counts, key=lambda role: (-counts[role], role))
    return {role: np.array([role in each.roles for each in sentences]) for role in names}
