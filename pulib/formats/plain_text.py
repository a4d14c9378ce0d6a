"""Read a text file or a web page as one document."""

import os

from pulib.errors import InputError
from pulib.formats.columns import Columns, Rows, unless_blank
from pulib.formats.file import File
from pulib.formats.limits import MAX_DOCUMENT_BYTES, is_too_large, too_large

_HEADER = ("id", "text", "folder")
_CHUNK_CHARACTERS = 1 << 16


def read_plain_text(file: File, columns: Columns) -> Rows:
    positions = columns.locate(_HEADER, file.name)
    identifier = _identifier(file)
    folder = identifier.partition("/")[0] if "/" in identifier else None
    cells = identifier, unless_blank(_text(file)), folder
    yield 1, [None if at is None else cells[at] for at in positions]


def _text(file: File) -> str:
    with file.open_text() as stream:
        # A read reserves room for all that it asks for, and most files are small.
        text = stream.read(_CHUNK_CHARACTERS)
        if len(text) == _CHUNK_CHARACTERS:
            text += stream.read(MAX_DOCUMENT_BYTES)
    if is_too_large(text):
        raise too_large(file.name)
    return text


def _identifier(file: File) -> str:
    """The relative path, the same under every locale."""
    try:
        return os.fsencode(file.relative).decode()
    except UnicodeError:
        raise InputError(
            f"The name of {file.name!a} is not valid UTF-8, so it cannot be an id. Rename the "
            "file, or unpack its archive again with the encoding of its names."
        ) from None
