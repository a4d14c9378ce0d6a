"""Choose the files of an input to read, and account for the others."""

import re
from collections.abc import Collection
from pathlib import Path

from pulib.errors import InputError
from pulib.formats.columns import Columns
from pulib.formats.contents import Kind, as_one, kind_of
from pulib.formats.dialect import NO_DELIMITER, given_delimiter
from pulib.formats.file import File, FileOptions
from pulib.formats.packing import format_of

_TABLES = {
    ".csv": Kind.DELIMITED,
    ".tsv": Kind.DELIMITED,
    ".jsonl": Kind.JSON,
    ".ndjson": Kind.JSON,
    ".json": Kind.JSON,
    ".xlsx": Kind.WORKBOOK,
    ".ris": Kind.RIS,
    ".nbib": Kind.PUBMED,
}
_PAGES = (".html", ".htm")
_KINDS = _TABLES | dict.fromkeys(_PAGES, Kind.PAGE)
_LITTER = re.compile(
    r"_SUCCESS|_(started|committed)_\d+|\..*\.crc"  # Hadoop and Spark
    r"|\.DS_Store|__MACOSX|\._.*|Thumbs\.db|desktop\.ini"  # macOS and Windows
    r"|~\$.*|\.~lock\..*#"  # Office's locks
)
# These hold a tool's own copies of files, such as .ipynb_checkpoints, or unfinished output.
_TOOL_FOLDER = re.compile(r"\..*|_temporary|_spark_metadata")
# What browsers, in various languages, add to a saved page's name for its folder of images.
_PAGE_FOLDER = re.compile(r"(.+?)(?:[_.]files|-Dateien|_fichiers|_archivos|_arquivos|_bestanden)/")
_PART = re.compile(r"(.*/)?(part-.*|\d{6}_\d.*|wiki_\d+.*)|.*=.*/[^._][^/]*")  # Of a larger table.
_NOTICE = re.compile(r"(.*/)?(readme|licen[cs]e|notice|changes)(\.txt)?", re.IGNORECASE)


def is_readable(file_name: str) -> bool:
    """Whether the name is that of a table or a text file.

    >>> [is_readable(name) for name in ("news.CSV.gz", "notes.md")]
    [True, False]
    """
    return format_of(file_name) in (*_TABLES, ".txt")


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
    path: Path, name: str, options: FileOptions, relatives: Collection[str], columns: Columns
) -> tuple[dict[File, Kind], list[str]]:
    """The files to read, in a fixed order, and the relative paths of those passed over."""
    if not path.exists():
        raise InputError(f"{name} does not exist. Check the path.")
    if path.is_dir():
        pages = {each.rpartition(".")[0] for each in relatives if each.lower().endswith(_PAGES)}
        side_folders = {each: _side_folder(each, pages) for each in sorted(relatives)}
        files = [
            File(path / each, f"{name.rstrip('/')}/{each}", each, options)
            for each, folder in side_folders.items()
            if not folder and not _is_dead_link(path, each)
        ]
    else:
        side_folders, files = {}, [File(path, name, path.name, options)]
    if any(file.format in (*_KINDS, ".txt") for file in files):
        files = [file for file in files if file.format or _PART.fullmatch(file.relative)]
    kinds = {file: kind for file in files if (kind := _kind(file, columns, file.path == path))}
    chosen = _of_one_kind(kinds, name)
    if not chosen:
        raise InputError(
            f"{name} has nothing in a format that pulib reads. Save the documents as .parquet, "
            f"{', '.join(_KINDS)} or .txt. If they are in such a format, give them its suffix."
        )
    read = {file.relative for file in chosen}
    return chosen, sorted({side or each for each, side in side_folders.items() if each not in read})


def _is_dead_link(folder: Path, relative: str) -> bool:
    """Any other file that was listed must open, or the input is refused."""
    path = folder / relative
    return path.is_symlink() and not path.is_file()


def _side_folder(relative: str, pages: set[str]) -> str | None:
    """The folder of a tool or of a saved page that a file is in, with a final slash."""
    folders = relative.split("/")[:-1]
    for depth, folder in enumerate(folders, 1):
        path = "/".join(folders[:depth]) + "/"
        page = _PAGE_FOLDER.fullmatch(path)
        if _TOOL_FOLDER.fullmatch(folder) or (page and page[1] in pages):
            return path
    return None


def _kind(file: File, columns: Columns, is_named: bool) -> Kind | None:
    """None for a file that is not read."""
    if file.format not in (".txt", ""):
        return _KINDS.get(file.format)
    if not is_named and _NOTICE.fullmatch(file.relative):
        return Kind.DOCUMENT if file.format else None
    if file.format and file.options.delimiter == NO_DELIMITER:
        return Kind.DOCUMENT
    kind = kind_of(file, columns)
    if is_named and kind in (Kind.DOCUMENT, Kind.COLUMNAR) and given_delimiter(file):
        return Kind.DELIMITED
    if file.format or kind is not Kind.DOCUMENT:
        return kind
    if _PART.fullmatch(file.relative) and file.start():
        raise InputError(
            f"{file.name} has no suffix, and is neither JSON nor a table with a header. "
            "Give it the suffix of its format, or move it away."
        )
    return None


def _of_one_kind(kinds: dict[File, Kind], name: str) -> dict[File, Kind]:
    """Tables or documents: of a mixture, one kind probably only describes the other."""
    texts = [
        file
        for file, kind in kinds.items()
        if kind is Kind.DOCUMENT and not _NOTICE.fullmatch(file.relative)
    ]
    columnar = [file for file, kind in kinds.items() if kind is Kind.COLUMNAR and file.format]
    # Among many documents, a few that are laid out in columns are documents too.
    if len(texts) > len(columnar):
        kinds = kinds | dict.fromkeys(columnar, Kind.DOCUMENT)
    tables = [file for file, kind in kinds.items() if kind not in (Kind.DOCUMENT, Kind.PAGE)]
    if tables and texts:
        table = tables[0]
        raise InputError(
            f"{name} holds both tables ({table.relative}) and text files ({texts[0].relative}). "
            "Name the table itself, or move out the kind that is not your documents."
            + f" {as_one(table)}"
            * (table.format == ".txt")
        )
    pages = [file for file, kind in kinds.items() if kind is Kind.PAGE]
    return {file: kinds[file] for file in tables or (kinds if texts else pages) or kinds}
