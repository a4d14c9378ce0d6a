"""What an output folder holds. What pulib did not write there is never replaced.

A result is a folder with a run.json that lists its files. On an object store that folder is
OUT/run-<id>, and OUT/run.json says which one counts.
"""

import re
from collections.abc import Iterable

from pulib.errors import InputError
from pulib.formats.folder import is_litter
from pulib.record.base import RunHeader
from pulib.storage.location import Location

RECORD = "run.json"
RUN_FOLDER = re.compile("run-[0-9a-f]{32}")
# Not Parquet, so that a pattern for the usual layout fails, where it would miss a day in silence.
SIGNPOST = "scores/read-the-files-that-run.json-lists.parquet"


def refuse_overlap(output: Location, inputs: Iterable[Location]) -> None:
    for source in map(output_of, inputs):
        if output.contains(source) or source.contains(output):
            raise InputError(
                f"The output {output} overlaps the input {source}. Give an --output outside it."
            )


def read_header(folder: Location) -> RunHeader | None:
    """The run.json that pulib wrote in `folder`, if there is one."""
    # HDFS answers a question about a path below a file with "permission denied".
    if not ((entry := folder.entry()) and entry.is_folder):
        return None
    if not (entry := (folder / RECORD).entry()) or entry.is_folder:
        return None
    return RunHeader.parse((folder / RECORD).read_bytes())


def result_folder(output: Location, header: RunHeader) -> Location:
    """Where the files of the result in `output` are."""
    name = f"run-{header.run_id}"
    return output / name if f"{name}/{RECORD}" in header.files else output


def output_of(result: Location) -> Location:
    """The OUT of a `result_folder`. Any other location is itself."""
    return result.parent if RUN_FOLDER.fullmatch(result.name) else result


def published(location: Location) -> Location:
    """Where OUT, or a part of it such as OUT/model, really is. Any other location is itself."""
    if header := read_header(location):
        return result_folder(location, header)
    if not RUN_FOLDER.fullmatch(location.name) and (header := _parents_header(location)):
        part = result_folder(location.parent, header) / location.name
        if any(f"{(location.parent / f).uri}/".startswith(f"{part.uri}/") for f in header.files):
            return part
    return location


def _parents_header(location: Location) -> RunHeader | None:
    try:
        return None if location.is_root else read_header(location.parent)
    except PermissionError:  # One who may read a folder need not be allowed to read beside it.
        return None


def earlier_header(output: Location) -> RunHeader | None:
    """The record of the result in `output`; None if that is free. Anything else is refused."""
    entry = output.entry()
    if entry is None or (entry.is_folder and not _names(output)):
        return None
    if (header := read_header(output)) is None:
        raise never_replaced(output, "a result of pulib")
    return header


def never_replaced(output: object, expected: str) -> InputError:
    return InputError(
        f"{output} exists, and is not {expected}, so it is never replaced. Give another --output."
    )


def _names(output: Location) -> list[str]:
    """Without the folders in which runs on an object store work."""
    return [
        name for name in child_names(output) if not RUN_FOLDER.fullmatch(name) or output.can_rename
    ]


def child_names(folder: Location) -> list[str]:
    """On an object store, a folder is gone once its last object is."""
    try:
        return [entry.name for entry in folder.children()]
    except FileNotFoundError:
        return []


def files_at(output: Location, header: RunHeader) -> set[str]:
    """What `output` really holds, apart from other runs' work."""
    names = {*_names(output), *(file.partition("/")[0] for file in header.files)}
    paths = (output.relative(file.uri) for name in names for file in (output / name).walk())
    return {path for path in paths if not is_litter(path)}


def refuse_foreign_files(output: Location, header: RunHeader) -> None:
    foreign = sorted(files_at(output, header) - {RECORD, SIGNPOST, *header.files})
    if foreign:
        raise InputError(
            f"{output} holds {', '.join(foreign[:5])}, which pulib did not write and --overwrite "
            "would delete. Move that away, or give another --output."
        )


def listed_files(output: Location, header: RunHeader, part: str) -> list[Location]:
    """The files of one folder of a result, such as `scores`. None of them may be missing."""
    folder = result_folder(output, header) / part
    files = [output / file for file in header.files]
    files = [file for file in files if file.uri.startswith(f"{folder.uri}/")]
    present = {entry.uri for entry in folder.walk()}
    if missing := [file for file in files if file.uri not in present]:
        raise InputError(
            f"{output} is only a part of a result, as {missing[0]} is missing. "
            "Copy it again whole, or run its command again with --overwrite."
        )
    return files
