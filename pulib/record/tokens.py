"""The result of `tokenize`, which is what makes its folder a token store."""

from typing import Any

from pulib.record.base import RecordPart, Result


class StoreFacts(RecordPart):
    format: int
    tokenizer: dict[str, Any]
    columns: dict[str, Any]  # Spark's schema of the id and the kept columns.
    embedding_column: str | None = None


class TokenizeResult(Result):
    store: StoreFacts
