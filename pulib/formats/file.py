"""Open one file as text: unpacked, strictly decoded, and with its failures put into words."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TextIO

from pulib.errors import InputError
from pulib.formats.limits import MAX_RECORD_CHARACTERS, too_large
from pulib.formats.packing import DAMAGE, format_of, open_unpacked

BYTE_ORDER_MARK = "\ufeff"
_CHUNK_BYTES = 1 << 16
_USUAL_ENCODINGS = {
    "utf-8": "utf-8",
    "cp932": "cp932 (Japanese Windows and Excel)",
    "euc_jp": "euc-jp",
    "utf-16": "utf-16",
    "cp1252": "cp1252 (Western Windows)",
}


@dataclass(frozen=True)
class FileOptions:
    """How to read the files of one input."""

    encoding: str = "utf-8"
    delimiter: str | None = None
    sheet: str | None = None
    flag_prefix: str = "--"
    """Messages name an option to try as this prefix and then the field's name."""
    text_columns: tuple[str, ...] = ("text",)
    id_column: str = "id"


@dataclass(frozen=True)
class File:
    """One file of an input."""

    path: Path
    name: str
    """What messages call it."""
    relative: str
    """Its path within the input, with forward slashes."""
    options: FileOptions

    @cached_property
    def format(self) -> str:
        return format_of(self.relative)

    def at(self, line: int) -> str:
        return f"{self.name}, {'row' if self.format == '.xlsx' else 'line'} {line}"

    @contextmanager
    def open_bytes(self) -> Iterator[io.BufferedReader]:
        try:
            with open_unpacked(self.path) as stream:
                yield stream
        except (OSError, *DAMAGE) as error:  # type: ignore[misc]
            if getattr(error, "errno", None):
                raise unreadable(self.name, error) from None
            raise InputError(
                f"{self.name} is cut short, damaged or not really compressed ({error}). "
                "Copy it again, unpack it yourself, or correct its suffix."
            ) from None

    @contextmanager
    def open_text(self) -> Iterator[TextIO]:
        """The text after any byte order mark, with its line ends as they are."""
        try:
            with self.open_bytes() as stream:
                encoding = self._encoding_of(stream)
                is_marked = stream.peek(4)[:4].decode(encoding, "ignore")[:1] == BYTE_ORDER_MARK
                text = io.TextIOWrapper(stream, encoding, newline="")
                text.read(is_marked)
                yield text
        except UnicodeError:
            with self.open_bytes() as stream:
                raise self._undecodable(stream) from None

    def lines(self, first: int = 1) -> Iterator[str]:
        with self.open_text() as text:
            lines = iter(lambda: text.readline(MAX_RECORD_CHARACTERS), "")
            for number, line in islice(enumerate(lines, 1), first - 1, None):
                if len(line) == MAX_RECORD_CHARACTERS:
                    raise too_large(self.at(number))
                yield line

    def start(self) -> str:
        """The first lines, to be looked at and not kept. They need not be text at all."""
        with self.open_bytes() as stream:
            encoding = self._encoding_of(stream)
            text = stream.read(_CHUNK_BYTES).decode(encoding, "replace")
        return text.lstrip(BYTE_ORDER_MARK).replace("\r\n", "\n").replace("\r", "\n")

    def _encoding_of(self, stream: io.BufferedReader) -> str:
        """A file that says it is UTF-8 is, so that pulib's own sheets can stand beside Excel's."""
        return "utf-8" if stream.peek(3).startswith(codecs.BOM_UTF8) else self.options.encoding

    def _undecodable(self, stream: io.BufferedReader) -> InputError:
        encoding = self._encoding_of(stream)
        tried = codecs.lookup(encoding).name
        others = [label for name, label in _USUAL_ENCODINGS.items() if name != tried]
        return InputError(
            f"{self.at(_first_bad_line(stream, encoding))} is not valid {encoding}. Give the "
            f"file's encoding with {self.options.flag_prefix}encoding, such as "
            f"{', '.join(others)}. If it is {encoding}, mend that line."
        )


def unreadable(name: str, error: OSError) -> InputError:
    return InputError(f"{name} cannot be read: {error.strerror}. Check its path and permissions.")


def _first_bad_line(stream: BinaryIO, encoding: str) -> int:
    """Text is decoded ahead of its reader, so the place of a failure takes a second look."""
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    try:
        while chunk := stream.read(_CHUNK_BYTES):
            line += decoder.decode(chunk).count("\n")
    except UnicodeDecodeError as error:
        line += error.object[: error.start].decode(encoding, "ignore").count("\n")
    except UnicodeError:  # UTF-16 with no byte order mark is wrong from its start.
        return 1
    return line
