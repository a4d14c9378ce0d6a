"""What the default sentence classifier sees: words, pairs of words, stems and endings."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from pulib.text.japanese import SCRIPTS
from pulib.text.tokenizer import Tokens

_JAPANESE = f"[{SCRIPTS}]"
_STEM = rf"^({_JAPANESE}|.{{1,5}}).*"
_ENDING_WORDS = 6
_MARKS = ("<start>", "<end>", "<stem>", "<ending>")
_START, _END, _STEM_MARK, _ENDING_MARK = _MARKS


class _Found(NamedTuple):
    """Occurrences of one kind of phrase: sentence `rows[i]` holds `names[codes[i]]`."""

    names: pa.StringArray
    codes: np.ndarray
    rows: np.ndarray


class Phrases:
    """The phrases of tokenized sentences, each named by a string."""

    def __init__(self, tokens: Tokens) -> None:
        self._sentences = len(tokens.offsets) - 1
        self._kinds = list(_find(tokens))

    def names(self) -> pa.StringArray:
        """All that occur, sorted."""
        used = [kind.names.take(np.unique(kind.codes)) for kind in self._kinds]
        return pa.chunked_array(used, pa.string()).unique().sort()

    def encode(self, vocabulary: pa.StringArray) -> csr_array:
        """Sentences by vocabulary: 1 where the sentence holds the phrase."""
        names = pa.chunked_array([kind.names for kind in self._kinds], pa.string())
        places = pc.index_in(names, vocabulary).fill_null(-1).to_numpy()
        starts = np.cumsum([len(kind.names) for kind in self._kinds])
        tables = zip(np.split(places, starts[:-1]), self._kinds, strict=True)
        columns = np.concatenate([table[kind.codes] for table, kind in tables])
        known = columns >= 0
        rows = np.concatenate([kind.rows for kind in self._kinds])[known]
        # Built by column, repeats meet without a sort; and booleans add up to one.
        shape = (len(vocabulary), self._sentences)
        held = csr_array((np.ones(len(rows), bool), (columns[known], rows)), shape=shape)
        return held.T.tocsr().astype(np.float32)


def is_readable(names: pa.StringArray) -> np.ndarray:
    """Which phrases are fit to show: words and pairs of words, but no bare punctuation."""
    return _match(names, r"[\pL\pN]") & ~_match(names, "|".join(_MARKS))


def as_written(names: pa.StringArray) -> pa.StringArray:
    """Japanese puts no space between the words of a pair."""
    return pc.if_else(is_japanese(names), pc.replace_substring(names, " ", ""), names)


def is_japanese(terms: pa.StringArray) -> np.ndarray:
    return _match(terms, _JAPANESE)


def _match(strings: pa.StringArray, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(strings, pattern).to_numpy(zero_copy_only=False)


def _find(tokens: Tokens) -> Iterator[_Found]:
    lengths = np.diff(tokens.offsets)
    rows = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    yield _Found(tokens.terms, tokens.codes, rows)
    stems = pc.replace_substring_regex(tokens.terms, _STEM, rf"{_STEM_MARK} \1")
    yield _Found(stems, tokens.codes, rows)
    yield _pairs(tokens, rows)
    yield from _edges(tokens, np.flatnonzero(lengths).astype(np.int32))
    yield _endings(tokens, rows)


def _pairs(tokens: Tokens, rows: np.ndarray) -> _Found:
    inside = rows[:-1] == rows[1:]
    keys = tokens.codes[:-1].astype(np.int64) * len(tokens.terms) + tokens.codes[1:]
    distinct = pa.array(keys[inside]).dictionary_encode()
    first, second = np.divmod(distinct.dictionary.to_numpy(), max(len(tokens.terms), 1))
    names = _join(tokens.terms.take(first), tokens.terms.take(second))
    return _Found(names, distinct.indices.to_numpy(), rows[1:][inside])


def _edges(tokens: Tokens, filled: np.ndarray) -> Iterator[_Found]:
    yield _Found(_join(_START, tokens.terms), tokens.codes[tokens.offsets[filled]], filled)
    yield _Found(_join(tokens.terms, _END), tokens.codes[tokens.offsets[filled + 1] - 1], filled)


def _endings(tokens: Tokens, rows: np.ndarray) -> _Found:
    """A Japanese sentence says at its end whether something is so, is hard, or is not done."""
    places = np.flatnonzero(is_japanese(tokens.terms)[tokens.codes])
    late = places[tokens.offsets[rows[places] + 1] - places <= _ENDING_WORDS]
    return _Found(_join(_ENDING_MARK, tokens.terms), tokens.codes[late], rows[late])


def _join(first: pa.StringArray | str, second: pa.StringArray | str) -> pa.StringArray:
    return pc.binary_join_element_wise(first, second, " ")
