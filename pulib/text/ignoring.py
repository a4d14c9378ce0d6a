"""Find an ignored word or phrase that the tokenizer cut into several words."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pulib.text.japanese import JAPANESE

# Japanese is cut differently from place to place, but "the rapist" is not "therapist".
_NO_SPACE = f" ?([{JAPANESE}]) ?"


class Runs:
    """Runs of whole words that spell one of some phrases, each given with its words spaced."""

    def __init__(self, phrases: Iterable[str]) -> None:
        spelled = {re.sub(_NO_SPACE, r"\1", " ".join(phrase.split())) for phrase in phrases}
        starts = {phrase[:end] for phrase in spelled for end in range(1, len(phrase))}
        self._whole, self._starts = (pa.array(list(s), pa.string()) for s in (spelled, starts))

    def cover(self, words: pa.StringArray, codes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """Which tokens lie in a run of two or more. Text i is `codes[offsets[i]:offsets[i+1]]`."""
        covered = np.zeros(len(codes), bool)
        firsts = np.flatnonzero(_is_in(words, self._starts)[codes])
        room = offsets[np.searchsorted(offsets, firsts, "right")] - firsts
        spelled, length = words.take(codes[firsts]), 1
        while (going := (room > length) & _is_in(spelled, self._starts)).any():
            firsts, room = firsts[going], room[going]
            spelled = _join(spelled.filter(going), words.take(codes[firsts + length]))
            length += 1
            covered[firsts[_is_in(spelled, self._whole), None] + np.arange(length)] = True
        return covered


def _join(left: pa.StringArray, right: pa.StringArray) -> pa.StringArray:
    joined = pc.binary_join_element_wise(left, right, " ").dictionary_encode()
    return pc.replace_substring_regex(joined.dictionary, _NO_SPACE, r"\1").take(joined.indices)


def _is_in(strings: pa.StringArray, wanted: pa.StringArray) -> np.ndarray:
    return pc.is_in(strings, wanted).to_numpy(zero_copy_only=False)
