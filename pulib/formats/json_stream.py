"""Stream the records of a JSON array or of JSON Lines, whichever the file turns out to hold."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, TextIO

from pulib.errors import InputError
from pulib.formats.file import File
from pulib.formats.limits import MAX_RECORD_CHARACTERS, too_large

_CHUNK_CHARACTERS = 1 << 18
_LONGEST_TOKEN = len(r"\ud83d\ude00")
_NOT_SPACE = re.compile(r"[^ \t\r\n\ufeff]")  # Joined files keep their byte order marks.


def json_values(file: File) -> Iterator[tuple[int, Any]]:
    """Each value at the top level or in an array there, with the line on which it starts."""
    with file.open_text() as text:
        window = _Window(file, text)
        while window.peek():
            if window.take("["):
                yield from _array_items(window)
            else:
                yield window.value()


def _array_items(window: "_Window") -> Iterator[tuple[int, Any]]:
    while not window.take("]"):
        yield window.value()
        if not window.take(",") and window.peek() != "]":
            raise window.invalid("Expecting ',' or ']'")


class _Window:
    """The part of a file that is being parsed. It grows only to hold one value."""

    def __init__(self, file: File, text: TextIO) -> None:
        self._file = file
        self._text = text
        self._decoder = json.JSONDecoder(object_pairs_hook=_without_repeated_keys)
        self._buffer = ""
        self._position = 0
        self._line = 1

    def peek(self) -> str:
        """Move to the next character that is not a space. It is "" at the end of the file."""
        while not (found := _NOT_SPACE.search(self._buffer, self._position)):
            self._move_to(len(self._buffer))
            if not self._extend():
                return ""
        self._move_to(found.start())
        return found[0]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self._position += found
        return found

    def value(self) -> tuple[int, Any]:
        self.peek()
        line = self._line
        while True:
            try:
                value, end = self._decoder.raw_decode(self._buffer, self._position)
            except json.JSONDecodeError as error:
                self._extend_past(error)
            except (ValueError, RecursionError) as error:
                raise self.invalid(str(error)) from None
            else:
                self._move_to(end)
                return line, value

    def invalid(self, cause: str) -> InputError:
        return InputError(
            f"{self._file.at(self._line)} is not valid JSON: {cause}. "
            "Mend or remove the record that starts there."
        )

    def _extend_past(self, error: json.JSONDecodeError) -> None:
        """Read on if the window's edge may have caused the error, and else report it."""
        at_edge = len(self._buffer) - error.pos <= _LONGEST_TOKEN or "Unterminated" in error.msg
        if not (at_edge and self._extend()):
            raise self.invalid(error.msg.removesuffix(" at").removesuffix(" starting")) from None

    def _extend(self) -> bool:
        kept = len(self._buffer) - self._position
        if kept >= MAX_RECORD_CHARACTERS:
            raise too_large(self._file.at(self._line))
        # Doubling keeps the repeated parsing of a long value linear.
        more = self._text.read(min(max(kept, _CHUNK_CHARACTERS), MAX_RECORD_CHARACTERS - kept))
        self._buffer, self._position = self._buffer[self._position :] + more, 0
        return bool(more)

    def _move_to(self, position: int) -> None:
        self._line += self._buffer.count("\n", self._position, position)
        self._position = position


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key!r} is repeated")
    return record
