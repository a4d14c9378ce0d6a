"""Turn a batch of texts into terms, without a Python loop over the tokens."""

import hashlib
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from pulib.settings.text import TokenizerSettings
from pulib.text.cleaning import ALL_STEPS, Cleaning, Step
from pulib.text.embeddings import no_embeddings
from pulib.text.ignoring import Runs
from pulib.text.japanese import SEGMENTED
from pulib.text.markup import strip_markup
from pulib.text.mecab import Segmenter
from pulib.text.normalize import keep_words, normalize
from pulib.text.placeholders import without_placeholders
from pulib.text.typesetting import mend
from pulib.text.vocabulary import TermCounts, offsets_of_kept

BATCH_CHARACTERS = 12_000_000
BATCH_DOCUMENTS = 20_000
NO_TEXT = 0
_JAPANESE = re.compile(f"[{SEGMENTED}]")


@dataclass(frozen=True)
class Tokens:
    """Texts as sequences of terms: text i is `terms[codes[offsets[i] : offsets[i + 1]]]`."""

    terms: pa.StringArray  # Distinct and sorted.
    codes: np.ndarray
    offsets: np.ndarray
    digests: np.ndarray  # Of each text, normalised but not cleaned; NO_TEXT for a blank one.

    def count(self) -> TermCounts:
        ones = np.ones(len(self.codes), np.int32)
        shape = (len(self.digests), len(self.terms))
        # Transposing sorts by counting, which is twice as fast as sorting each row.
        by_term = csr_array((ones, self.codes, self.offsets), shape=shape).tocsc()
        by_term.sum_duplicates()
        return TermCounts(self.terms, by_term.tocsr(), self.digests, no_embeddings(shape[0]))

    def to_lists(self) -> list[list[str]]:
        return pa.ListArray.from_arrays(self.offsets, self.terms.take(self.codes)).to_pylist()


class Tokenizer:
    """MeCab for a text that holds any Japanese, and Unicode words for any other.

    >>> Tokenizer(TokenizerSettings()).split(["東京でＡＩを学ぶ", "It's AI.", None]).to_lists()
    [['東京', 'で', 'ai', 'を', '学ぶ'], ['it', 's', 'ai'], []]
    """

    def __init__(self, settings: TokenizerSettings, cleaning: Cleaning = ALL_STEPS) -> None:
        self.settings = settings
        self.cleaning = cleaning
        self._strips, self._mends = Step.MARKUP in cleaning, Step.TYPESETTING in cleaning
        self._drops_placeholders = Step.PLACEHOLDERS in cleaning
        self._ignored = pa.array(["", *map(self._normalize_typed, settings.ignore)])

    @cached_property
    def segment(self) -> Segmenter:
        return Segmenter(self.settings)

    def readable(self, text: str | None) -> str:
        """The text to show to a reader: without its markup, and otherwise as it was given."""
        return strip_markup(text or "") if self._strips else text or ""

    def searchable(self, text: str | None) -> str:
        """The cleaned and normalised text, which is cut into terms."""
        return normalize(self._mend(self.readable(text)))

    def digest(self, text: str | None) -> int:
        """Of the text before cleaning, so that a review sheet of any format finds its document."""
        return self._read(text or "", self.readable(text))[1]

    def split(self, texts: Iterable[str | None]) -> Tokens:
        """Tokenize one batch; see `batches`."""
        return self._split([self._read(text or "", self.readable(text)) for text in texts])

    def count(self, texts: Iterable[str | None]) -> TermCounts:
        """Count the terms of any number of texts."""
        return self.count_with_leads(texts, 0)[0]

    def count_with_leads(
        self, texts: Iterable[str | None], length: int
    ) -> tuple[TermCounts, list[str]]:
        """Also the start of each readable text, so that no page is parsed twice."""
        parts, leads = [], []
        for batch in batches(texts):
            shown = [self.readable(text) for text in batch]
            leads += [text[:length] for text in shown]
            read = [self._read(text or "", each) for text, each in zip(batch, shown, strict=True)]
            parts.append(self._split(read).count())
        return TermCounts.stack(parts), leads

    def _read(self, text: str, readable: str) -> tuple[str, int]:
        """The searchable text, and the digest."""
        cleaned = self._mend(readable)
        normalized = normalize(cleaned)
        if cleaned == text:
            return normalized, digest(normalized)
        return normalized, digest(normalize(text)) if readable.strip() else NO_TEXT

    def _mend(self, text: str) -> str:
        if self._mends:
            text = mend(text)
        return without_placeholders(text) if self._drops_placeholders else text

    def _normalize_typed(self, word: str) -> str:
        return normalize(mend(word) if self._mends else word)

    def _split(self, read: list[tuple[str, int]]) -> Tokens:
        spaced = pa.array(
            (self._space_words(text) for text, _ in read), pa.string(), size=len(read)
        )
        words, places, offsets = _cut_at_spaces(spaced)
        if self.settings.ignore and Step.IGNORED_PHRASES in self.cleaning:
            places, offsets = self._without_ignored_runs(words, places, offsets)
        words = self._select(words)
        terms = words.unique().drop_null().sort()
        codes = pc.index_in(words, terms).fill_null(-1).to_numpy().take(places)
        if not (kept := codes >= 0).all():
            codes, offsets = codes[kept], offsets_of_kept(offsets, kept)
        return Tokens(terms, codes, offsets, np.array([each for _, each in read], np.int64))

    def _space_words(self, text: str) -> str:
        if not text.isascii() and _JAPANESE.search(text):
            return self.segment(text)
        return keep_words(text)

    def _select(self, words: pa.StringArray) -> pa.StringArray:
        """Each distinct word as a term, or null if the settings leave it out."""
        if self.settings.pos:
            tags = "|".join(map(re.escape, self.settings.pos))
            wanted = pc.match_substring_regex(words, rf"^({tags})-|^[^\t]*$")
            words = pc.if_else(wanted, _untagged(words), None)
        return pc.if_else(pc.is_in(words, self._ignored), None, words)

    def _without_ignored_runs(
        self, words: pa.StringArray, places: np.ndarray, offsets: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        filled = pc.binary_length(words).to_numpy().take(places) > 0
        places, offsets = places[filled], offsets_of_kept(offsets, filled)
        kept = ~self._ignored_runs.cover(_untagged(words), places, offsets)
        return places[kept], offsets_of_kept(offsets, kept)

    @cached_property
    def _ignored_runs(self) -> Runs:
        """Each ignored word as it is typed, as MeCab cuts it, and as it is cut in English."""
        typed = self._ignored.to_pylist()
        segmented = [re.sub("[^ ]*\t", "", self.segment(word)) for word in typed]
        return Runs([*typed, *segmented, *map(keep_words, typed)])


def _cut_at_spaces(texts: pa.StringArray) -> tuple[pa.StringArray, np.ndarray, np.ndarray]:
    """Text i is `words[places[offsets[i] : offsets[i + 1]]]`. A word may be empty, or listed twice.

    Each word is left where it lies, with the spaces after it. `split_pattern` would copy them all.
    """
    _, bounds, data = texts.buffers()
    bounds = np.frombuffer(bounds, np.int32, len(texts) + 1)
    is_space = np.frombuffer(data, np.uint8, bounds[-1]) == ord(" ")
    is_start = np.zeros(len(is_space) + 1, bool)
    np.greater(is_space[:-1], is_space[1:], out=is_start[1:-1])
    is_start[bounds] = True
    starts = np.flatnonzero(is_start).astype(np.int32)
    padded = pa.StringArray.from_buffers(len(starts) - 1, pa.py_buffer(starts), data)
    encoded = padded.dictionary_encode()
    offsets = np.searchsorted(starts, bounds).astype(np.int32)
    return pc.ascii_rtrim(encoded.dictionary, " "), encoded.indices.to_numpy(), offsets


def _untagged(words: pa.StringArray) -> pa.StringArray:
    return pc.replace_substring_regex(words, r"^.*\t", "")


@lru_cache(maxsize=8)
def tokenizer_for(settings: TokenizerSettings, cleaning: Cleaning = ALL_STEPS) -> Tokenizer:
    """This process's tokenizer. A tagger cannot be pickled, so tasks carry settings instead."""
    return Tokenizer(settings, cleaning)


def batches(texts: Iterable[str | None], size: float = math.inf) -> Iterator[list[str | None]]:
    """Runs of about `size` characters, or as many as can be tokenized at once; at least one run."""
    batch: list[str | None] = []
    characters = 0
    for text in texts:
        if characters >= min(size, BATCH_CHARACTERS) or len(batch) >= BATCH_DOCUMENTS:
            yield batch
            batch, characters = [], 0
        batch.append(text)
        characters += len(text or "")
    yield batch


def digest(normalized: str) -> int:
    if not normalized:
        return NO_TEXT
    return int.from_bytes(hashlib.sha256(normalized.encode()).digest()[:8], signed=True)
