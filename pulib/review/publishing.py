"""Publish a command's one sheet. It replaces only a sheet of its kind, and only when told."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from pulib.errors import InputError
from pulib.formats.finds import is_export
from pulib.formats.packing import format_of
from pulib.formats.sheet import is_sheet
from pulib.formats.spreadsheet import SUFFIXES
from pulib.runs.run import Run
from pulib.storage.location import Location
from pulib.storage.publishing import never_replaced

T = TypeVar("T")


def sheet_suffix(output: str) -> str:
    if not output.lower().endswith(SUFFIXES):
        raise InputError(f"--output {output} must end in {' or '.join(SUFFIXES)}.")
    return format_of(output)


class SheetKind(NamedTuple):
    name: str
    is_one: Callable[[Path], bool]
    caution: str = ""

    def refuse_to_replace(self, output: Location, overwrite: bool) -> None:
        if not (entry := output.entry()):
            return
        if entry.is_folder or not self._is_at(output):
            raise never_replaced(output, self.name)
        if not overwrite:
            raise InputError(
                f"{output} exists{self.caution}. "
                "Give another --output, or add --overwrite to replace it."
            )

    def publish(self, run: Run, overwrite: bool, write: Callable[[Path], T]) -> T:
        """The staged result is this one file, in place of the usual folder."""
        staging, output = run.staging, run.output
        staging.new.delete()
        with staging.new.writing() as path:
            written = write(path)
        self.refuse_to_replace(output, overwrite)
        if output.exists():
            output.move_to(staging.old / output.name)
        if not staging.new.move_to(output):
            raise InputError(f"Another run wrote {output} just now. That sheet stands.")
        return written

    def _is_at(self, file: Location) -> bool:
        with file.reading() as path:
            return self.is_one(path)


REVIEW_SHEET = SheetKind("a review sheet", is_sheet, ", and may hold answers")
EXPORT = SheetKind("from `pulib export`", is_export)
