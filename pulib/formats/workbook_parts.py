"""Open a workbook for openpyxl, which then sees only what it reads well, and at a bounded cost."""

import io
import re
from typing import IO, Any, BinaryIO
from xml.etree import ElementTree
from zipfile import ZipFile

from pulib.errors import InputError

MAX_UNPACKED_BYTES = 1_000_000_000
_ALWAYS_UNPACKED_BYTES = 100_000_000
_MAX_RATIO = 100  # Real sheets unpack to between 3 and 30 times their size.
_MAX_BYTES_HELD = 200_000_000  # A parser holds all of a row, of a string, or of any other part.
_BYTES_PER_TAG = 200
_CHUNK_BYTES = 1 << 16

_STYLES = "xl/styles.xml"
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/")
_TRANSITIONAL = rb"http://schemas.openxmlformats.org/\1/2006/"
# ECMA-376, 18.8.30: the dates and times that are built into Japanese, Chinese, Korean and Thai.
_LOCAL_DATES = {str(each) for each in (*range(27, 37), *range(50, 59), *range(71, 82))}
_DATE_AND_TIME = "22"
_ERA_OR_WEEKDAY = re.compile(r"(\[[^\]]*\]|\(|\\\()*(g+e|aaa)", re.IGNORECASE)
_ELAPSED = re.compile(r"\[(H+|M+|S+)\]")


def load_workbook(stream: BinaryIO, name: str, formulas: bool) -> Any:
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.styles.stylesheet import apply_stylesheet

    reader = ExcelReader(stream, read_only=True, data_only=not formulas, keep_links=False)
    reader.archive = _Parts(stream, name)
    # The other steps of `reader.read` parse properties, themes and names, and may fail on them.
    reader.read_manifest()
    reader.read_strings()
    reader.read_workbook()
    apply_stylesheet(reader.archive, reader.wb)
    reader.read_worksheets()
    if lost := {sheet.name for sheet in reader.parser.sheets}.difference(reader.wb.sheetnames):
        raise ValueError(f"its sheet {min(lost)!r} is missing")
    if not reader.wb.sheetnames:
        raise ValueError("it has no sheets")
    return reader.wb


def too_expansive(name: str) -> InputError:
    return InputError(
        f"{name} is too large once unpacked. The limit for a workbook is "
        f"{MAX_UNPACKED_BYTES // 10**9} GB, or {_MAX_RATIO} times its size if that is less. "
        "Save the sheet as CSV."
    )


class _Parts(ZipFile):
    def __init__(self, stream: BinaryIO, name: str) -> None:
        super().__init__(stream)
        self._name = name
        # ZipFile reads no more of a part than the size that is declared for it.
        parts = self.infolist()
        allowed = max(_MAX_RATIO * sum(p.compress_size for p in parts), _ALWAYS_UNPACKED_BYTES)
        if sum(part.file_size for part in parts) > min(allowed, MAX_UNPACKED_BYTES):
            raise too_expansive(name)

    def open(self, name: Any, *_: Any, **__: Any) -> Any:
        part = _Part(super().open(name), self._name)
        if name != _STYLES:
            return part
        with part:
            return io.BytesIO(_number_formats(part.read()))


class _Part(io.RawIOBase):
    """One XML file, with the namespaces of Strict Open XML changed to the usual ones."""

    def __init__(self, stream: IO[bytes], workbook: str) -> None:
        self._stream, self._workbook = stream, workbook
        self._started, self._held = False, 0

    def read(self, size: int = -1) -> bytes:
        """The next chunk, of whatever size, or else all the rest."""
        return b"".join(iter(self._chunk, b"")) if size < 0 else self._chunk()

    def close(self) -> None:
        self._stream.close()

    def _chunk(self) -> bytes:
        chunk = self._stream.read(_CHUNK_BYTES)
        ends_item = b"row>" in chunk or b"si>" in chunk
        self._held = (
            0 if ends_item else self._held + len(chunk) + _BYTES_PER_TAG * chunk.count(b"<")
        )
        if self._held > _MAX_BYTES_HELD:
            raise too_expansive(self._workbook)
        started, self._started = self._started, True
        return chunk if started else _STRICT.sub(_TRANSITIONAL, chunk)


def _number_formats(styles: bytes) -> bytes:
    """The styles without fonts, fills and the like, over which openpyxl is stricter than Excel."""
    given, kept = ElementTree.fromstring(styles), ElementTree.Element("styleSheet")
    formats, cells = (ElementTree.SubElement(kept, tag) for tag in ("numFmts", "cellXfs"))
    codes = {
        each.attrib["numFmtId"]: each.get("formatCode", "General")
        for each in given.iterfind("{*}numFmts/{*}numFmt")
    }
    for number, code in codes.items():
        ElementTree.SubElement(formats, "numFmt", numFmtId=number, formatCode=_recognizable(code))
    for cell in given.iterfind("{*}cellXfs/{*}xf"):
        number = cell.get("numFmtId", "0")
        is_local = number in _LOCAL_DATES and number not in codes
        ElementTree.SubElement(cells, "xf", numFmtId=_DATE_AND_TIME if is_local else number)
    return ElementTree.tostring(kept)


def _recognizable(code: str) -> str:
    """A format in which openpyxl sees a date or a duration, if Excel does.

    >>> _recognizable('[$-411]ggge"年"'), _recognizable("[H]"), _recognizable("General")
    ('yyyy-mm-dd', '[h]', 'General')
    """
    if _ERA_OR_WEEKDAY.match(code) and "general" not in code.lower():
        return "yyyy-mm-dd"
    return _ELAPSED.sub(lambda unit: unit[0].lower(), code)
