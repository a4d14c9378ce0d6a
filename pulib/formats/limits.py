"""The limit on one document's size."""

from pulib.errors import InputError

MAX_DOCUMENT_BYTES = 20_000_000

MAX_RECORD_CHARACTERS = 3 * MAX_DOCUMENT_BYTES + 1_000_000
"""Where a reader stops looking for a record's end. JSON's escapes can triple a text's size."""


def too_large(document: str) -> InputError:
    """`document` says which one, in words that can start a sentence."""
    return InputError(
        f"{document} is over {MAX_DOCUMENT_BYTES // 1_000_000} MB, the limit for one document. "
        "Split it or remove it."
    )


def is_too_large(text: str) -> bool:
    """Whether `text` is over the limit as UTF-8, in which a character takes up to four bytes."""
    return 4 * len(text) > MAX_DOCUMENT_BYTES and len(text.encode()) > MAX_DOCUMENT_BYTES
