"""Write a sheet, and never replace one that may hold answers unasked."""

import numpy as np

from pulib.errors import InputError
from pulib.formats.sheet import SheetRow, write_sheet
from pulib.learn.hashing import uniform
from pulib.review.sheets import is_sheet_at
from pulib.storage.location import Location
from pulib.storage.staging import Staging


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


def publish_sheet(
    rows: list[SheetRow], suffix: str, staging: Staging, output: Location, overwrite: bool
) -> None:
    """The staged result is this one file, in place of the usual folder."""
    staging.new.delete()
    with staging.new.writing() as path:
        write_sheet(path, suffix, rows)
    refuse_to_replace(output, overwrite)
    if output.exists():
        output.move_to(staging.old / output.name)
    if not staging.new.move_to(output):
        raise InputError(f"Another run wrote {output} just now. That sheet stands.")
