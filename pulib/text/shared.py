"""Find the passages that many texts share word for word."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from pulib.text.wording import WINDOW, Wording

_LEAST_TEXTS, _LEAST_SHARE = 3, 0.04
_WIDESPREAD = 0.3  # Of the texts.
_CORE = 0.7  # Of a passage's share. Fewer texts also share the word next to it, by chance.
# These are in letters, of which a word has about five.
_LABEL, _ENDING, _SENTENCE, _CLAUSE, _LONG = 5, 13, 36, 45, 80
_LEAST_OWN, _USUAL_NOTICE, _LONGEST_NOTICE = 20, 250, 800
_LEAST_FIGURES, _FIGURE_SHARE = 3, 0.15


class Piece(NamedTuple):
    """A sentence or a line of a shared passage, as a run of a text's units."""

    first: int
    end: int
    share: float  # Of the sample.


class SharedPassages:
    """Finds in any text what it shares with many texts of a sample."""

    def __init__(self, sample: list[Wording]) -> None:
        voters = _one_of_each_story([each for each in sample if len(each)])
        self._voters = max(len(voters), 1)
        least = max(_LEAST_TEXTS, _LEAST_SHARE * len(voters))
        self._windows = _Tally([each.windows[0] for each in voters], least)
        labels = [each.key(*_outer_pieces(each)) for each in voters]
        self._labels = _Tally(labels, max(least, _WIDESPREAD * len(voters)))

    def pieces(self, wording: Wording) -> list[Piece]:
        return [*self._passages(wording), *self._short_labels(wording)] if len(wording) else []

    def _passages(self, wording: Wording) -> Iterator[Piece]:
        keys, ends = wording.windows
        for first, last, share in _cores(self._windows(keys) / self._voters):
            cuts = _cuts(wording, first, ends[last], share >= _WIDESPREAD)
            if cuts and not _is_form(wording, cuts[0], cuts[-1]):
                yield from (Piece(a, b, share) for a, b in pairwise(cuts))

    def _short_labels(self, wording: Wording) -> Iterator[Piece]:
        firsts, ends = _outer_pieces(wording)
        shares = self._labels(wording.key(firsts, ends)) / self._voters
        for piece in map(Piece, firsts, ends, shares):
            is_short = _LABEL <= wording.size(piece.first, piece.end) < WINDOW
            if piece.share and is_short and not wording.figures(piece.first, piece.end):
                yield piece


def runs(marked: np.ndarray) -> list[list[int]]:
    """
    >>> runs(np.array([True, True, False, True]))
    [[0, 2], [3, 4]]
    """
    padded = np.concatenate(([False], marked, [False]))
    return np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2).tolist()


def _cores(shares: np.ndarray) -> Iterator[tuple[int, int, float]]:
    """The first and last window of each stretch that about the same texts share."""
    while share := shares.max(initial=0):
        in_core = shares >= _CORE * share
        yield from ((first, end - 1, shares[first:end].max()) for first, end in runs(in_core))
        shares = np.where(in_core, 0, shares)


def _cuts(wording: Wording, first: int, end: int, is_widespread: bool) -> list[int]:
    """Where the pieces of a shared run begin and end. A stock phrase within a sentence has none."""
    stops = wording.stops[slice(*np.searchsorted(wording.stops, [first, end + 1]))].tolist()
    size, is_outer = wording.size(first, end), first == 0 or end == len(wording)
    is_clause = stops and size >= _CLAUSE
    # The sentences before it may all end alike, as with "です。".
    early = (stop for stop in stops if wording.size(first, stop) < _ENDING)
    first = max(filter(wording.follows_stop, early), default=first)
    stops = [stop for stop in stops if stop >= first]
    if size >= _LONG or (is_widespread and (is_clause or end == len(wording))):
        return sorted({first, *stops, end})
    sentences = wording.size(stops[0], stops[-1]) if stops else 0
    return stops if sentences >= (WINDOW if is_outer or is_widespread else _SENTENCE) else []


def _is_form(wording: Wording, first: int, end: int) -> bool:
    """One that the topic fills in, such as "Net 5 mln vs 4 mln"."""
    return wording.figures(first, end) >= max(_LEAST_FIGURES, _FIGURE_SHARE * (end - first))


def _outer_pieces(wording: Wording) -> tuple[np.ndarray, np.ndarray]:
    """The first two and the last two, which is where a short label such as "(Reuters)" stands."""
    count = len(wording.stops) - 1
    outer = np.array(sorted({*range(count)[:2], *range(count)[-2:]}))
    return wording.stops[outer], wording.stops[outer + 1]


def _one_of_each_story(sample: list[Wording]) -> list[Wording]:
    """What near-copies share is their story, so each set of them has one vote."""
    tally = _Tally([each.windows[0] for each in sample], _LEAST_TEXTS)
    stories = [_story(each, tally(each.windows[0]), len(sample)) for each in sample]
    rows = np.repeat(np.arange(len(sample)), [len(keys) for keys in stories])
    if not len(rows):
        return sample
    _, firsts, places = np.unique(np.concatenate(stories), return_index=True, return_inverse=True)
    links = coo_array((np.ones(len(rows)), (rows, rows[firsts][places])), (len(sample),) * 2)
    groups = connected_components(links, directed=False)[1]
    return [sample[row] for row in np.unique(groups, return_index=True)[1]]


def _story(wording: Wording, holders: np.ndarray, texts: int) -> np.ndarray:
    """The windows that tie a near-copy to its fellows. Any other text has none."""
    keys = wording.windows[0]
    shared = np.diff(wording.letters)[wording.covered(holders > 0)].sum()
    own = wording.letters[-1] - shared
    if own >= shared:
        return keys[:0]
    usual = np.median(holders[holders > 0])
    # A title under a long licence also has little of its own.
    enough = _LEAST_OWN if shared <= _USUAL_NOTICE else shared / 5
    if usual >= _WIDESPREAD * texts and shared <= _LONGEST_NOTICE and own >= enough:
        return keys[:0]
    return keys[(holders > 0) & (holders <= usual)]


def _distinct(keys: np.ndarray) -> np.ndarray:
    """`np.unique` hashes, which on a few hundred keys is many times as slow."""
    keys = np.sort(keys)
    return np.concatenate([keys[:1], keys[1:][keys[1:] != keys[:-1]]])


class _Tally:
    """How many texts hold each key, where enough of them do."""

    def __init__(self, keys: list[np.ndarray], least: float) -> None:
        held = np.concatenate([np.zeros(0, np.uint64), *map(_distinct, keys)])
        distinct, counts = np.unique(held, return_counts=True)
        self._keys = np.append(distinct[counts >= least], ~np.uint64(0))
        self._counts = np.append(counts[counts >= least], 0)

    def __call__(self, keys: np.ndarray) -> np.ndarray:
        places = np.searchsorted(self._keys, keys)
        return self._counts[places] * (self._keys[places] == keys)
