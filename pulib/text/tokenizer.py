"""Turn a batch of texts into terms, without a Python loop over the tokens."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from pulib.settings.text import TokenizerSettings
from pulib.text.japanese import SEGMENTED
from pulib.text.mecab import Segmenter
from pulib.text.normalize import keep_words, normalize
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
    digests: np.ndarray  # Of each normalised text; NO_TEXT for a blank one.

    def count(self) -> TermCounts:
        ones = np.ones(len(self.codes), np.int32)
        shape = (len(self.digests), len(self.terms))
        # Transposing sorts by counting, which is twice as fast as sorting each row.
        by_term = csr_array((ones, self.codes, self.offsets), shape=shape).tocsc()
        by_term.sum_duplicates()
        return TermCounts(self.terms, by_term.tocsr(), self.digests)

    def to_lists(self) -> list[list[str]]:
        return pa.ListArray.from_arrays(self.offsets, self.terms.take(self.codes)).to_pylist()


class Tokenizer:
    """MeCab for a text that holds any Japanese, and Unicode words for any other.

    >>> Tokenizer(TokenizerSettings()).split(["東京でＡＩを学ぶ", "It's AI.", None]).to_lists()
    [['東京', 'で', 'ai', 'を', '学ぶ'], ['it', 's', 'ai'], []]
    """

    def __init__(self, settings: TokenizerSettings) -> None:
        self.settings = settings
        self._ignored = pa.array(["", *map(normalize, settings.ignore)])

    @cached_property
    def segment(self) -> Segmenter:
        return Segmenter(self.settings)

    def split(self, texts: Iterable[str | None]) -> Tokens:
        """Tokenize one batch; see `batches`."""
        normalized = [normalize(text or "") for text in texts]
        spaced = pa.array(map(self._space_words, normalized), pa.string(), size=len(normalized))
        lists = pc.split_pattern(spaced, " ")
        encoded = lists.values.dictionary_encode()
        words = self._select(encoded.dictionary)
        terms = words.unique().drop_null().sort()
        codes = pc.index_in(words, terms).fill_null(-1).to_numpy()[encoded.indices.to_numpy()]
        kept = codes >= 0
        digests = np.fromiter(map(digest, normalized), np.int64, len(normalized))
        return Tokens(terms, codes[kept], offsets_of_kept(lists.offsets.to_numpy(), kept), digests)

    def count(self, texts: Iterable[str | None]) -> TermCounts:
        """Count the terms of any number of texts."""
        return TermCounts.stack([self.split(batch).count() for batch in batches(texts)])

    def _space_words(self, text: str) -> str:
        if not text.isascii() and _JAPANESE.search(text):
            return self.segment(text)
        return keep_words(text)

    def _select(self, words: pa.StringArray) -> pa.StringArray:
        """Each distinct word as a term, or null if the settings leave it out."""
        if self.settings.pos:
            tags = "|".join(map(re.escape, self.settings.pos))
            wanted = pc.match_substring_regex(words, rf"^({tags})-|^[^\t]*$")
            words = pc.if_else(wanted, pc.replace_substring_regex(words, r"^.*\t", ""), None)
        return pc.if_else(pc.is_in(words, self._ignored), None, words)


@lru_cache(maxsize=8)
def tokenizer_for(settings: TokenizerSettings) -> Tokenizer:
    """This process's tokenizer. A tagger cannot be pickled, so tasks carry settings instead."""
    return Tokenizer(settings)


def batches(texts: Iterable[str | None]) -> Iterator[list[str | None]]:
    """Runs of texts that are small enough to tokenize at once; at least one run."""
    batch: list[str | None] = []
    characters = 0
    for text in texts:
        if characters >= BATCH_CHARACTERS or len(batch) >= BATCH_DOCUMENTS:
            yield batch
            batch, characters = [], 0
        batch.append(text)
        characters += len(text or "")
    yield batch


def digest(normalized: str) -> int:
    if not normalized:
        return NO_TEXT
    return int.from_bytes(hashlib.sha256(normalized.encode()).digest()[:8], signed=True)
