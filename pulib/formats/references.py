"""Read the tagged exports of reference managers: RIS, PubMed's and Web of Science's."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from rispy import RisParser

from pulib.errors import InputError
from pulib.formats.columns import Columns, Rows
from pulib.formats.file import BYTE_ORDER_MARK, File
from pulib.formats.json_records import read_records
from pulib.formats.limits import MAX_RECORD_CHARACTERS, too_large


@dataclass(frozen=True)
class Style:
    name: str
    line: re.Pattern[str]
    """Matches a line that has a tag, and captures the tag and its value."""
    start: str
    end: str | None
    columns: Mapping[str, str]
    """The tags that may hold each of the usual columns, the best first."""


RIS = Style(
    "RIS",
    re.compile(r"([A-Z][A-Z0-9])\s\s[-–](.*)"),
    "TY",
    "ER",
    {"id": "ID", "title": "TI T1", "abstract": "AB N2", "year": "PY Y1", "doi": "DO"},
)
PUBMED = Style(
    "PubMed",
    re.compile(r"(?=.{4}[-–])([A-Z]{2,4})\s*[-–](.*)"),
    "PMID",
    None,
    {"id": "PMID", "title": "TI BTI", "abstract": "AB OAB", "year": "DP"},
)
WEB_OF_SCIENCE = Style(
    "Web of Science",
    re.compile(r"(?!FN|VR|EF)([A-Z][A-Z0-9])( .*|$)"),
    "PT",
    "ER",
    {"id": "UT", "title": "TI", "abstract": "AB", "year": "PY", "doi": "DI"},
)

_LISTS = {"AU", "A1", "FAU", "AF", "KW", "MH", "OT"}  # Authors and keywords, one to a line.


def read_references(style: Style, file: File, columns: Columns) -> Rows:
    records = (
        (line, _record(style, lines, f"{file.relative}:{number}"))
        for number, (line, lines) in enumerate(_split(style, file), 1)
    )
    return read_records(file, columns, records)


def _split(style: Style, file: File) -> Iterator[tuple[int, list[str]]]:
    """Each record's lines. rispy would hold all records, and drop one that lacks an end."""
    first, size = 0, 0
    record: list[str] = []
    for number, written in enumerate(file.lines(), 1):
        line = written.lstrip(BYTE_ORDER_MARK).rstrip()
        tag = found[1] if (found := style.line.match(line)) else None
        if record and tag is not None and tag in (style.start, style.end):
            yield first, record
            record = []
        if tag == style.start:
            first, record, size = number, [line], 0
        elif record and line:
            record.append(line)
            if (size := size + len(line)) > MAX_RECORD_CHARACTERS:
                raise too_large(file.at(first))
        elif tag not in (None, style.end):
            raise _malformed(file.at(number), style, f"is in no record that {style.start} starts")
    if record and style.end:
        raise _malformed(file.at(first), style, f"starts a record that no {style.end} ends")
    if record:
        yield first, record
    if not first and any(line.strip() for line in file.lines()):
        raise _malformed(file.name, style, f"has no line with the tag {style.start}")


def _record(style: Style, lines: list[str], place: str) -> dict[str, Any]:
    """Each tag under its own name, and the usual columns. `place` stands in for an id."""
    tagged = _Parser(style, lines).record()
    fields = {tag: each if tag in _LISTS else " ".join(each) for tag, each in tagged.items()}
    usual: dict[str, Any] = {
        name: next(filter(None, map(fields.get, tags.split())), None)
        for name, tags in style.columns.items()
    }
    usual["id"] = usual["id"] or place
    usual["year"] = usual["year"] and usual["year"][:4]
    text = "\n\n".join(filter(None, [usual["title"], usual["abstract"]]))
    return {"text": text, **usual, **fields}


class _Parser(RisParser):
    """For one record. Every tag is a list, as rispy otherwise keeps the first value alone."""

    START_TAG, END_TAG = "start", "end"

    def __init__(self, style: Style, lines: list[str]) -> None:
        self._style, self._lines = style, lines
        tags = [self.START_TAG, *{found[1] for found in map(style.line.match, lines) if found}]
        super().__init__(mapping={t: t for t in tags}, list_tags=tags, delimiter_tags_mapping={})

    def record(self) -> dict[str, list[str]]:
        [record] = self.parse_lines(iter([self.START_TAG, *self._lines, ""]))
        del record[self.START_TAG]
        return record

    def parse_line(self, line: str) -> tuple[str | None, str]:
        if found := self._style.line.match(line):
            return found[1], found[2].strip()
        return (None, line.strip()) if line else (self.END_TAG, "")


def _malformed(where: str, style: Style, problem: str) -> InputError:
    return InputError(
        f"{where} {problem}, so it is cut short or not in {style.name} format. Export it again."
    )
