"""Open one file as text: unpacked, strictly decoded, and with its failures put into words."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import BinaryIO, TextIO, cast

from isal import igzip, isal_zlib

from pulib.errors import InputError

_BYTE_ORDER_MARK = "\ufeff"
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


@dataclass(frozen=True)
class File:
    """One file of an input."""

    path: Path
    name: str
    """What messages call it."""
    relative: str
    """Its path within the input, with forward slashes."""
    options: FileOptions

    @property
    def format(self) -> str:
        return format_of(self.relative)

    def at(self, line: int) -> str:
        return f"{self.name}, {'row' if self.format == '.xlsx' else 'line'} {line}"

    @contextmanager
    def open_bytes(self) -> Iterator[BinaryIO]:
        packed = self.relative.lower().endswith(".gz")
        try:
            with igzip.open(self.path) if packed else self.path.open("rb") as stream:
                yield cast(BinaryIO, stream)
        except (igzip.BadGzipFile, EOFError, isal_zlib.error) as error:  # type: ignore[misc]
            raise InputError(
                f"{self.name} is cut short, damaged or not really compressed ({error}). "
                "Copy it again, or correct its suffix."
            ) from None
        except OSError as error:
            raise unreadable(self.name, error) from None

    @contextmanager
    def open_text(self) -> Iterator[TextIO]:
        """The text after any byte order mark, with its line ends as they are."""
        with self.open_bytes() as stream:
            text = io.TextIOWrapper(stream, self.options.encoding, newline="")
            try:
                if text.read(1) != _BYTE_ORDER_MARK:
                    text.seek(0)
                yield text
            except UnicodeError:
                raise self._undecodable(stream) from None

    def _undecodable(self, stream: BinaryIO) -> InputError:
        encoding = self.options.encoding
        tried = codecs.lookup(encoding).name
        others = [label for name, label in _USUAL_ENCODINGS.items() if name != tried]
        return InputError(
            f"{self.at(_first_bad_line(stream, encoding))} is not valid {encoding}. Give the "
            f"file's encoding with {self.options.flag_prefix}encoding, such as "
            f"{', '.join(others)}. If it is {encoding}, mend that line."
        )


def format_of(file_name: str) -> str:
    """
    >>> format_of("2026/News.CSV.gz")
    '.csv'
    """
    return PurePath(file_name.lower().removesuffix(".gz")).suffix


def unreadable(name: str, error: OSError) -> InputError:
    return InputError(f"{name} cannot be read: {error.strerror}. Check its path and permissions.")


def _first_bad_line(stream: BinaryIO, encoding: str) -> int:
    """Text is decoded ahead of its reader, so the place of a failure takes a second look."""
    stream.seek(0)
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
