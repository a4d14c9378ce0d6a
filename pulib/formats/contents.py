"""Tell what a file holds when its name does not: one that ends in .txt, or has no suffix."""

import re
from enum import Enum, auto

from pulib.errors import InputError
from pulib.formats.columns import Columns, fold
from pulib.formats.dialect import given_delimiter
from pulib.formats.file import File

_LINES_SEARCHED = 30
_LONGEST_HEADER = 5000
_LONGEST_NAME = 40


class Kind(Enum):
    DOCUMENT = auto()
    PAGE = auto()
    DELIMITED = auto()
    COLUMNAR = auto()  # Its lines look like a table's rows, but no header says so.
    JSON = auto()
    WORKBOOK = auto()
    RIS = auto()
    PUBMED = auto()
    WEB_OF_SCIENCE = auto()


_OPENINGS = {
    # Some databases put a few lines about themselves above the first record.
    Kind.RIS: re.compile(r"(?:.*\n){0,10}TY +- \w+ *\n\s*[A-Z][A-Z0-9] +-"),
    Kind.PUBMED: re.compile(r"PMID- \d+"),
    Kind.WEB_OF_SCIENCE: re.compile(r"FN .*\nVR \d"),
    Kind.JSON: re.compile(r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:'),
}
_AS_RIS = "Export the records as RIS or CSV"
_OTHER_EXPORTS = {
    re.compile(start): advice
    for start, advice in {
        r"%0 \w.*\n%\w ": ("EndNote's tagged records", _AS_RIS),
        r"RT \w.*\n(?:[A-Z][A-Z0-9] .*\n){2}": ("RefWorks' tagged records", _AS_RIS),
        r"(?:%.*\n\s*)*@[A-Za-z]+\{[^,\n]*,\s*\w+ *=": ("BibTeX records", _AS_RIS),
        r"Scopus\s+EXPORT DATE": ("a Scopus export", _AS_RIS),
        r"(?s)1[.:] .*?\bPMID: \d+.*?\n2[.:] ": ("PubMed's listing", "Save it in PubMed format"),
        r'<doc id="': ("WikiExtractor's <doc> records", "Run it again with --json"),
    }.items()
}
_BARE_NAMES = re.compile(r'(?:"?\w*"?([,;|]))(?:"?\w+"?\1)*"?\w+"?', re.ASCII)


def kind_of(file: File, columns: Columns) -> Kind:
    start = file.start().lstrip("\n")
    for kind, opening in _OPENINGS.items():
        if opening.match(start):
            return kind
    for opening, (what, remedy) in _OTHER_EXPORTS.items():
        if opening.match(start):
            raise InputError(
                f"{file.name} holds {what}, which pulib does not read. {remedy}. {as_one(file)}"
            )
    lines = [line for line in start.split("\n", _LINES_SEARCHED)[:_LINES_SEARCHED] if line.strip()]
    delimiter = given_delimiter(file)
    if any(_is_header(file, line, delimiter or "\t,;|", columns) for line in lines):
        return Kind.DELIMITED
    return Kind.COLUMNAR if _are_rows(lines, delimiter) else Kind.DOCUMENT


def as_one(file: File) -> str:
    return f"If each text file is one document, give {file.options.flag_prefix}delimiter none."


def _is_header(file: File, line: str, delimiters: str, columns: Columns) -> bool:
    """Between tabs one wanted name will do. Between commas, it may be a word of a sentence."""
    lower = line[:_LONGEST_HEADER].lower()
    if not (names := {fold(name) for name in columns.names if name.lower() in lower}):
        return False
    for delimiter in delimiters:
        cells = [cell.strip(' "') for cell in lower.split(delimiter) if cell.strip()]
        if len(cells) > 1 and max(map(len, cells)) <= _LONGEST_NAME:
            named = names.intersection(map(fold, cells))
            has_text = named.intersection(map(fold, file.options.text_columns))
            if has_text and (len(named) > 1 or delimiter == "\t"):
                return True
    return False


def _are_rows(lines: list[str], delimiter: str | None) -> bool:
    if len(lines) < 2:
        return False
    if names := _BARE_NAMES.fullmatch(lines[0][:_LONGEST_HEADER]):
        return names[1] in lines[1]
    # The last line may be cut short, and a tab that only indents does not count.
    cells = [len(line.strip().split(delimiter or "\t")) for line in lines[:-1] or lines]
    is_split = (delimiter or "\t") in lines[1].strip()
    return is_split and (min(cells) > 1 or cells[0] > 2)
