"""Read the answers in review sheets, wherever a command is given one."""

from copy import copy

from pulib.errors import InputError
from pulib.formats.file import FileOptions
from pulib.formats.packing import format_of
from pulib.formats.sheet import SheetRow, is_sheet, read_sheet
from pulib.inputs.file_source import FileSource
from pulib.inputs.input import Input
from pulib.inputs.sources import Source
from pulib.learn.block import Label
from pulib.model.answers import Answers, labelled_row
from pulib.model.examples import LabelledRow
from pulib.storage.listing import data_paths
from pulib.storage.location import Location

_SAVED_AS = (".xlsx", ".csv", ".tsv")


def read_reviewed(sheets: Input | None, encoding: str) -> Answers:
    options = FileOptions(encoding, flag_prefix="--reviewed-")
    return Answers(_read_answers(sheets, options) if sheets else [])


def read_searches(
    given: Input, options: FileOptions, label: Label
) -> tuple[list[LabelledRow], Input]:
    """The answers in the sheets among the examples or the known negatives, and the rest."""
    sheets, rest = _split_off_sheets(given)
    rows = _read_answers(sheets, options)
    if label == Label.NEGATIVE and any(row.answer for row in rows):
        option = "--positives" if rows[0].purpose == "search" else "--reviewed"
        raise InputError(
            f"{sheets.name} is a review sheet with rows that were answered yes, so it is no list "
            f"of negatives. Give it as {option}."
        )
    if label == Label.EXAMPLE and any(row.purpose != "search" for row in rows):
        raise InputError(
            f"{sheets.name} holds the review of a run, whose rows are no fair draw of examples. "
            "Give that sheet as --reviewed."
        )
    return [labelled_row(row, Label.EXAMPLE) for row in rows], rest


def _read_answers(sheets: Input, options: FileOptions) -> list[SheetRow]:
    """The rows that have an answer."""
    rows = []
    for source in sheets.sources:
        if not isinstance(source, FileSource):
            raise InputError(f"{source.name} is not a sheet. Give a file from `pulib review`.")
        rows += [row for sheet in source.roots for row in _answered(sheet, options)]
    _refuse_contradictions(rows)
    return rows


def _answered(sheet: Location, options: FileOptions) -> list[SheetRow]:
    with sheet.reading() as path:
        read = read_sheet(path, str(sheet), options, data_paths(sheet))
    rows = [row for row in read if row.answer is not None]
    if not rows:
        raise InputError(f"{sheet} has no answers. Fill in its answer column, and save.")
    return rows


def _split_off_sheets(given: Input) -> tuple[Input, Input]:
    """An input's review sheets, and the rest of it."""
    sheets, rest = copy(given), copy(given)
    sheets.sources = [source for source in given.sources if _holds_a_sheet(source)]
    rest.sources = [source for source in given.sources if source not in sheets.sources]
    return sheets, rest


def _is_sheet_at(file: Location) -> bool:
    if format_of(file.name) not in _SAVED_AS:
        return False
    with file.reading() as path:
        return is_sheet(path)


def _holds_a_sheet(source: Source) -> bool:
    return isinstance(source, FileSource) and any(
        _is_sheet_at(source.roots[0].at(entry.uri)) for entry in source.files or []
    )


def _refuse_contradictions(rows: list[SheetRow]) -> None:
    first: dict[tuple[str, int], SheetRow] = {}
    for row in rows:
        earlier = first.setdefault((row.topic, row.digest), row)
        if earlier.answer != row.answer:
            raise InputError(
                f"One text is answered both yes and no for {row.topic!r}, under the id "
                f"{' and '.join(dict.fromkeys([earlier.id, row.id]))}. Make the answers agree."
            )
