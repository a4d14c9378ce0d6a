"""Find the columns that were asked for among those that a file has."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from pulib.errors import InputError

Rows = Iterator[tuple[int, list[str | None]]]
"""What a reader yields: a line number, and one value for each column that was asked for."""

_NAMES_SHOWN = 30
_CHARACTERS_SHOWN = 40


@dataclass
class Columns:
    """The columns to read, and what the readers have learnt about them so far."""

    required: Sequence[str]
    optional: Sequence[str]
    header: dict[str, None] = field(default_factory=dict)
    found: set[str] = field(default_factory=set)
    absences: dict[str, tuple[Sequence[str], str]] = field(default_factory=dict)  # Header, file.
    with_integers: set[str] = field(default_factory=set)
    with_other_values: set[str] = field(default_factory=set)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.required, *self.optional]))

    def locate(self, header: Sequence[str], where: str) -> list[int | None]:
        """Each column's position in a table of strings, or None for an absent optional one."""
        matches = {name: match_column(name, header, where) for name in self.names}
        present = {name for name, match in matches.items() if match is not None}
        self.require(present, header, where)
        self.with_other_values |= present
        return [None if match is None else header.index(match) for match in matches.values()]

    def require(self, present: set[str], header: Sequence[str], where: str) -> None:
        """Note the columns that a file turned out to have, and refuse it if it lacks one."""
        # Even when all are optional, a file that has none of them is the wrong file.
        for name in self.required if present else self.names:
            if name not in present:
                raise MissingColumn(name, header, where)
        self.header |= dict.fromkeys(filter(unless_blank, header))
        self.found |= present
        if header:
            self.absences |= dict.fromkeys(set(self.names) - present, (header, where))


def match_column(wanted: str, found: Sequence[str], where: str) -> str | None:
    """The column of exactly this name, or else the one that differs in case, width or spaces.

    >>> match_column("id", ["text", " ＩＤ"], "news.csv")
    ' ＩＤ'
    """
    matches = [name for name in found if name == wanted]
    matches = matches or [name for name in found if fold(name) == fold(wanted)]
    if len(matches) > 1:
        raise InputError(
            f"{where} has {len(matches)} columns that could be {wanted!r}: {_listing(matches)}. "
            "Rename all but one."
        )
    return matches[0] if matches else None


class MissingColumn(InputError):
    """A reader knows the column, but only its caller knows the option that asked for it."""

    def __init__(self, wanted: str, found: Sequence[str], where: str) -> None:
        self.wanted = wanted
        self.cause = (
            f"{where} has no column {wanted!r}. Its columns are: {_listing(found) or 'none'}."
        )
        super().__init__(f"{self.cause} Name one of these instead, or add the column.")

    def given_to(self, option: str) -> InputError:
        return InputError(f"{self.cause} Give one of these to {option}.")


@contextmanager
def naming_options(options: Mapping[str, str]) -> Iterator[None]:
    """Make the error of a missing column name its option. `options` has each column's."""
    try:
        yield
    except MissingColumn as error:
        if not (option := options.get(error.wanted)):
            raise
        raise error.given_to(option) from None


def unless_blank(value: str) -> str | None:
    return value if value and not value.isspace() else None


def fold(name: str) -> str:
    """A name without its case, width and spaces."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def _listing(names: Sequence[str]) -> str:
    # With no header, the "names" are whole documents.
    shown = [repr(name[:_CHARACTERS_SHOWN]) for name in names if name]
    return ", ".join(shown[:_NAMES_SHOWN]) + (", …" if len(shown) > _NAMES_SHOWN else "")
