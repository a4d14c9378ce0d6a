"""Write a sheet, and never replace one that may hold answers unasked."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from pulib.errors import InputError
from pulib.formats.finds import is_export
from pulib.formats.packing import format_of
from pulib.formats.sheet import SheetRow, write_sheet
from pulib.formats.spreadsheet import SUFFIXES
from pulib.learn.hashing import uniform
from pulib.review.sheets import is_sheet_at
from pulib.storage.location import Location
from pulib.storage.staging import Staging

T = TypeVar("T")


def sheet_suffix(output: str) -> str:
    if not output.lower().endswith(SUFFIXES):
        raise InputError(f"--output {output} must end in {' or '.join(SUFFIXES)}.")
    return format_of(output)


def shuffled(rows: list[SheetRow], seed: int) -> list[SheetRow]:
    """One topic at a time, and in no order that would hint at a row's score."""
    chance = uniform(np.array([row.digest for row in rows], np.int64).view(np.uint64), seed)
    return [rows[index] for index in np.lexsort((chance, np.array([row.topic for row in rows])))]


def refuse_to_replace(sheet: Location, overwrite: bool) -> None:
    if not (entry := sheet.entry()):
        return
    if entry.is_folder or not is_sheet_at(sheet):
        raise InputError(
            f"{sheet} exists, and is not a review sheet, so it is never replaced. "
            "Give another --output."
        )
    if not overwrite:
        raise InputError(
            f"{sheet} exists, and may hold answers. "
            "Give another --output, or add --overwrite to replace it."
        )


def refuse_to_replace_export(file: Location, overwrite: bool) -> None:
    if not (entry := file.entry()):
        return
    if entry.is_folder or not _is_export_at(file):
        raise InputError(
            f"{file} exists, and is not from `pulib export`, so it is never replaced. "
            "Give another --output."
        )
    if not overwrite:
        raise InputError(f"{file} exists. Give another --output, or add --overwrite to replace it.")


def _is_export_at(file: Location) -> bool:
    with file.reading() as path:
        return is_export(path)


def publish_sheet(
    rows: list[SheetRow], suffix: str, staging: Staging, output: Location, overwrite: bool
) -> None:
    refuse = partial(refuse_to_replace, output, overwrite)
    publish_file(lambda path: write_sheet(path, suffix, rows), refuse, staging, output)


def publish_file(
    write: Callable[[Path], T], refuse: Callable[[], None], staging: Staging, output: Location
) -> T:
    """The staged result is this one file, in place of the usual folder."""
    staging.new.delete()
    with staging.new.writing() as path:
        written = write(path)
    refuse()
    if output.exists():
        output.move_to(staging.old / output.name)
    if not staging.new.move_to(output):
        raise InputError(f"Another run wrote {output} just now. That sheet stands.")
    return written
