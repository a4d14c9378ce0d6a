"""When two documents are the same one: when they hold the same words, as often.

So an example is still its row of the corpus after it was quoted, wrapped or marked up. A line
break can cut a word in two or make MeCab cut otherwise, so a long text goes by the letters of its
words. Its numbers still count whole, as they may be all that tells two routine reports apart.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pulib.learn.hashing import mix
from pulib.text.vocabulary import TermCounts

_LONG = 100  # Letters and digits. No two texts of this length are anagrams by chance.


@dataclass(frozen=True)
class Identities:
    """Of some documents. Keep it, and nothing is worked out twice."""

    counted: TermCounts

    @property
    def digests(self) -> np.ndarray:
        return self.counted.digests

    @cached_property
    def keys(self) -> np.ndarray:
        """A hash of each document's words and their counts, or its digest if it has no word.

        Models store these keys, so they never change.
        """
        counted = self.counted
        # Sums of 64-bit integers wrap around, which is what a hash wants.
        keys, letters = (counted.counts @ each for each in _hashes(counted.terms, whole=False))
        if len(short := np.flatnonzero(letters < _LONG)):
            few = counted.take(short).without_unused_terms()
            keys[short] = few.counts @ _hashes(few.terms, whole=True)[0]
        return np.where(letters > 0, keys, self.digests)

    def unlabeled(self, labelled: np.ndarray) -> np.ndarray:
        """Which documents train as unlabeled: those with terms, and none of the `labelled` keys."""
        return (np.diff(self.counted.counts.indptr) > 0) & ~np.isin(self.keys, labelled)


def only_unlabeled(counted: TermCounts, labelled: np.ndarray) -> TermCounts:
    kept = Identities(counted).unlabeled(labelled)
    return counted if kept.all() else counted.take(kept)


def _hashes(terms: pa.StringArray, whole: bool) -> tuple[np.ndarray, np.ndarray]:
    """For each term: a hash of it `whole`, or else the sum of its letters'; and their number."""
    lengths = pc.utf8_length(terms).to_numpy().astype(np.int64)
    starts = lengths.cumsum() - lengths
    joined = pc.binary_join(pa.ListArray.from_arrays([0, len(terms)], terms), "")[0].as_py()
    codes = np.frombuffer(joined.encode("utf-32-le"), "<u4")
    alphabet = np.arange(codes.max(initial=0) + 1, dtype=np.uint32)
    counted = np.char.isalnum(alphabet.view("U1"))
    values = (mix(alphabet.astype(np.uint64)) * counted).take(codes)
    ordered = np.flatnonzero((np.char.isdigit(alphabet.view("U1")) | whole).take(codes))
    places = ordered - np.repeat(starts, lengths)[ordered]
    values[ordered] *= mix(places.astype(np.uint64))
    sums = np.add.reduceat(values, starts)
    letters = np.add.reduceat(counted.take(codes), starts, dtype=np.int64)
    return (mix(sums) * (letters > 0) if whole else sums).view(np.int64), letters
