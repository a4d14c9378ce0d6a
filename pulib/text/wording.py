"""A text's wording, whatever its case, punctuation, line breaks, numbers, dates and addresses."""

import re
import unicodedata
from functools import cache, cached_property

import numpy as np

from pulib.text.japanese import IN_SENTENCES

WINDOW = 30  # In letters: about six English words, or ten Japanese characters.
_JAPANESE_LETTERS = 3  # What one Japanese character counts for.
_NUMBER = ord("0")
_BASE = 0x9E3779B97F4A7C15
_ADDRESS = re.compile(r"(?:https?://|www\.|(?i:doi):\ ?|10\.\d{4,5}/)[!-~]*[\w/]", re.ASCII)
_DATE = re.compile(
    r"(?=[ADFJM-PSTWnrst年月時分日])(?:"  # Any first character, so that the search fails early.
    r"\b(?:(?:Jan|Febr?)(?:uary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Oct(?:ober)?"
    r"|(?:Sept?|Nov|Dec)(?:ember)?|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:[a-z]{0,3}day)?|[AP]M)\b\.?"
    r"|(?<=\d)(?:st|nd|rd|th|[年月時分]|日(?:[(（][月火水木金土日][)）])?))"
)
_NO_FIGURE = re.compile(r"[^\W\d]|(?<![\d,.])(?:19|20)\d\d(?!\d)|\d:\d\d")
_FULL_STOP = re.compile(r"\s*[.。．]")
_STOP = re.compile(r"[。！？!?()\[\]（）【】|]|[.．](?![a-z\d])|\n(?![ \t]*+[a-z])")


class Wording:
    """A text as units: words, single Japanese characters, and numbers, dates or addresses."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._masked = _DATE.sub(_as_number, _ADDRESS.sub(_as_number, text))
        codes = np.frombuffer(self._masked.encode("utf-32-le", "surrogatepass"), "<u4")
        folded, weights = (table.take(codes, mode="clip") for table in _tables())
        places = np.flatnonzero(folded)
        is_digit = folded[places] == _NUMBER
        follows = np.append(False, is_digit[:-1] & is_digit[1:])[: len(places)]
        alone = (weights[places] > 1) & ~is_digit
        parted = (np.diff(places) > 1) | alone[1:] | alone[:-1]
        firsts = np.flatnonzero(np.append(True, parted)[: len(places)] & ~follows)
        edges = np.append(firsts, len(places))
        self.starts: np.ndarray = places[firsts]
        lasts = edges[1:] - 1
        self.ends: np.ndarray = places[lasts] + 1
        self._is_number: np.ndarray = is_digit[firsts]
        counted = ~follows
        sizes = weights[places] * counted
        self.letters: np.ndarray = _running(sizes)[edges]  # Before each unit, and in all.
        # Sums of powers give the hash of any run of units by one subtraction.
        exponents = _running(counted)
        powers, inverses = _powers(int(exponents[-1]).bit_length())
        factors = powers.take(exponents[:-1])
        terms = folded[places] * counted * factors
        self._sums: np.ndarray = _running(terms)[edges]
        self._scales: np.ndarray = inverses.take(exponents[edges])

    def __len__(self) -> int:
        return len(self.starts)

    def key(self, first: np.ndarray | int, end: np.ndarray | int) -> np.ndarray:
        """Equal for two runs of units that are worded alike."""
        before, through, scale = self._sums[first], self._sums[end], self._scales[first]
        unscaled = np.subtract(through, before)
        return np.multiply(unscaled, scale)

    def fixed(self, first: int, end: int) -> str:
        """The text of a run of units, with zeros for all that may vary."""
        return self._masked[self.starts[first] : self.ends[end - 1]]

    def figures(self, first: int, end: int) -> int:
        """How many of the units are numbers, other than dates and addresses."""
        numbers = first + np.flatnonzero(self._is_number[first:end])
        written = (self.text[self.starts[unit] : self.ends[unit]] for unit in numbers)
        return sum(not _NO_FIGURE.search(each) for each in written)

    def size(self, first: int, end: int) -> int:
        return int(self.letters[end] - self.letters[first])

    @cached_property
    def windows(self) -> tuple[np.ndarray, np.ndarray]:
        """The key and the end of the window that starts at each unit, while one fits."""
        ends = np.searchsorted(self.letters, self.letters + WINDOW)
        ends = ends[ends <= len(self)]
        return self.key(np.arange(len(ends)), ends), ends

    @cached_property
    def stops(self) -> np.ndarray:
        """The units before which a sentence, a line or a bracket ends; and both ends."""
        marks = [mark.start() for mark in _STOP.finditer(self._masked)]
        return np.array(sorted({0, *np.searchsorted(self.starts, marks).tolist(), len(self)}))

    def follows_stop(self, unit: int) -> bool:
        return unit > 0 and bool(_FULL_STOP.match(self.text, self.ends[unit - 1]))

    def covered(self, chosen: np.ndarray) -> np.ndarray:
        """Which units lie in a chosen window."""
        reach = np.zeros(len(self), int)
        reach[: len(chosen)] = self.windows[1] * chosen
        return np.maximum.accumulate(reach) > np.arange(len(self))

    def span(self, first: int, end: int) -> tuple[int, int]:
        """Where a run of units is in the text, with the punctuation that clings to it."""
        start, stop = int(self.starts[first]), int(self.ends[end - 1])
        before = self.text[self.ends[first - 1] if first else 0 : start]
        after = self.text[stop : self.starts[end] if end < len(self) else None]
        opening = len(before) - len(before.rstrip("([（【©"))
        return start - opening, stop + len(after) - len(after.lstrip(".。．!！?？)]）】"))


def _as_number(match: re.Match[str]) -> str:
    """Of the same length, so that offsets hold."""
    return "0" * len(match[0])


def _running(values: np.ndarray) -> np.ndarray:
    sums = values.cumsum()
    return np.concatenate([np.zeros(1, sums.dtype), sums])


@cache
def _powers(bits: int) -> tuple[np.ndarray, ...]:
    bases = (_BASE, pow(_BASE, -1, 2**64))
    return tuple(np.cumprod(np.full(2**bits, base, np.uint64)) for base in bases)


@cache
def _tables() -> tuple[np.ndarray, np.ndarray]:
    """Each character as a letter, or 0 if it is none; and how many letters it counts for."""
    folded = [unicodedata.normalize("NFKC", chr(code)).lower()[0] for code in range(0x10000)]
    codes = [_NUMBER if each.isdigit() else ord(each) * each.isalpha() for each in folded]
    is_wide = re.compile(f"[{IN_SENTENCES}\\d]").match
    weights = [_JAPANESE_LETTERS if is_wide(each) else 1 for each in folded]
    return np.array(codes, np.uint64), np.array(weights)
