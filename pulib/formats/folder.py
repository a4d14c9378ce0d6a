"""Choose the files of an input to read, and account for the others."""

import re
from collections.abc import Collection
from pathlib import Path

from pulib.errors import InputError
from pulib.formats.file import File, FileOptions, format_of

_FORMATS = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".xlsx", ".txt")
_LITTER = re.compile(
    r"_SUCCESS|_(started|committed)_\d+|\..*\.crc"  # Hadoop and Spark
    r"|\.DS_Store|__MACOSX|\._.*|Thumbs\.db|desktop\.ini"  # macOS and Windows
    r"|~\$.*|\.~lock\..*#"  # Office's locks
)
# These hold a tool's own copies of files, such as .ipynb_checkpoints, or unfinished output.
_TOOL_FOLDER = re.compile(r"\..*|_temporary|_spark_metadata")
_NOTICE = re.compile(r"(.*/)?(readme|licen[cs]e|notice|changes)\.txt", re.IGNORECASE)


def is_readable(file_name: str) -> bool:
    """
    >>> [is_readable(name) for name in ("news.CSV.gz", "notes.md")]
    [True, False]
    """
    return format_of(file_name) in _FORMATS


def is_litter(relative: str) -> bool:
    """Whether a path within a folder is something that a tool left there, and no one's data.

    >>> [is_litter(path) for path in ("day=1/_SUCCESS", "_draft.txt")]
    [True, False]
    """
    return any(map(_LITTER.fullmatch, relative.split("/")))


def is_in_tool_folder(relative: str) -> bool:
    """
    >>> [is_in_tool_folder(path) for path in (".ipynb_checkpoints/a.csv", "day/.a.csv")]
    [True, False]
    """
    return any(map(_TOOL_FOLDER.fullmatch, relative.split("/")[:-1]))


def choose_files(
    path: Path, name: str, options: FileOptions, relatives: Collection[str]
) -> tuple[list[File], list[str]]:
    """The files to read, in a fixed order, and the relative paths of those passed over."""
    if not path.exists():
        raise InputError(f"{name} does not exist. Check the path.")
    if path.is_dir():
        listed = sorted(relatives)
        chosen = _of_one_kind([each for each in listed if _is_wanted(path, each)], name)
        files = [File(path / each, f"{name.rstrip('/')}/{each}", each, options) for each in chosen]
        skipped = sorted(set(map(_up_to_tool_folder, set(listed).difference(chosen))))
    else:
        files = [File(path, name, path.name, options)] if is_readable(path.name) else []
        skipped = []
    if not files:
        raise InputError(
            f"{name} has nothing in a format that pulib reads. "
            f"Save the documents as .parquet, {', '.join(_FORMATS)}."
        )
    return files, skipped


def _is_wanted(folder: Path, relative: str) -> bool:
    return (
        is_readable(relative) and not is_in_tool_folder(relative) and (folder / relative).is_file()
    )


def _up_to_tool_folder(relative: str) -> str:
    """A tool's folder is named once, with a final slash, in place of all its files."""
    folders = relative.split("/")[:-1]
    for depth, folder in enumerate(folders, 1):
        if _TOOL_FOLDER.fullmatch(folder):
            return "/".join(folders[:depth]) + "/"
    return relative


def _of_one_kind(relatives: list[str], name: str) -> list[str]:
    """Tables or text files: of a mixture, one kind probably only describes the other."""
    tables = [each for each in relatives if format_of(each) != ".txt"]
    texts = [each for each in relatives if format_of(each) == ".txt"]
    documents = [each for each in texts if not _NOTICE.fullmatch(each)]
    if tables and documents:
        raise InputError(
            f"{name} holds both tables ({tables[0]}) and text files ({documents[0]}). "
            "Name the table itself, or move out the kind that is not your documents."
        )
    return tables or texts
