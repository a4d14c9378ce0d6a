"""Set aside the passages that a topic's examples share word for word, such as a copyright line.

Otherwise they are the surest sign of an example, and they become the topic.
"""

import heapq
from collections import Counter
from collections.abc import Sequence
from zlib import crc32

import numpy as np
import pyarrow.compute as pc

from pulib.text.shared import Piece, SharedPassages, runs
from pulib.text.tokenizer import Tokenizer
from pulib.text.vocabulary import TermCounts
from pulib.text.wording import Wording

_SAMPLE, _SAMPLED_CHARACTERS = 1000, 10_000
_USUAL = 0.5  # A passage's share of the corpus, over its share of the examples.
_MOST_QUOTED = 20


def without_notices(
    texts: Sequence[str], tokenizer: Tokenizer, corpus: TermCounts | None
) -> tuple[list[str], list[str]]:
    """The texts without their shared passages, and the commonest of those passages.

    `corpus` is a random sample of some thousand documents. A passage that is as usual there
    stays, since the lack of it would mark the examples just as well. A text that loses nothing
    comes back as it was given, and any other in its readable form.
    """
    drawn = heapq.nsmallest(_SAMPLE, set(texts), key=_draw)
    sample = [Wording(_both_ends(tokenizer.readable(text))) for text in drawn]
    if corpus is None:
        corpus = tokenizer.count([])
    others = corpus.unlabeled(np.array([tokenizer.digest(text) for text in drawn], np.int64))
    notices = _Notices(SharedPassages(sample), tokenizer, others)
    if not any(map(notices.find, sample)):
        return list(texts), []
    return [notices.remove(text) for text in texts], notices.quotes()


def _draw(text: str) -> tuple[int, str]:
    return crc32(text.encode(errors="replace")), text


def _both_ends(text: str) -> str:
    half = _SAMPLED_CHARACTERS // 2
    return text if len(text) <= 2 * half else f"{text[:half]}\n{text[-half:]}"


class _Notices:
    """Removes what is shared and is not usual in the corpus, and remembers it."""

    def __init__(self, shared: SharedPassages, tokenizer: Tokenizer, corpus: TermCounts) -> None:
        self._shared, self._tokenizer = shared, tokenizer
        self._terms, self._holds = corpus.terms, (corpus.counts > 0).tocsc()
        self._corpus_shares: dict[int, float] = {}
        self._removed: Counter[int] = Counter()
        self._quotes: dict[int, str] = {}

    def find(self, wording: Wording) -> list[list[int]]:
        """The runs of units to remove. A text is never emptied."""
        marked = np.zeros(len(wording), bool)
        for piece in self._shared.pieces(wording):
            if self._corpus_share(wording, piece) < _USUAL * piece.share:
                marked[piece.first : piece.end] = True
        return [] if marked.all() else runs(marked)

    def remove(self, text: str) -> str:
        wording = Wording(self._tokenizer.readable(text))
        kept, place = [], 0
        for first, end in self.find(wording):
            start, stop = wording.span(first, end)
            kept.append(wording.text[place:start].strip())
            place, key = stop, int(wording.key(first, end))
            self._removed[key] += 1
            quote = " ".join(wording.text[start:stop].split())
            self._quotes[key] = min(quote, self._quotes.get(key, quote))
        return "\n\n".join([*kept, wording.text[place:].strip()]).strip() if kept else text

    def quotes(self) -> list[str]:
        """The commonest first, and none that only repeats another with more or less around it."""
        keys = sorted(self._removed, key=lambda key: (-self._removed[key], self._quotes[key]))
        chosen: list[str] = []
        for quote in map(self._quotes.__getitem__, keys[:_MOST_QUOTED]):
            if not any(quote in other or other in quote for other in chosen):
                chosen.append(quote)
        return chosen

    def _corpus_share(self, wording: Wording, piece: Piece) -> float:
        """Of documents that have all its words, which is as near as term counts can tell."""
        key = int(wording.key(piece.first, piece.end))
        if key not in self._corpus_shares:
            terms = self._tokenizer.split([wording.fixed(piece.first, piece.end)]).terms
            words = terms.filter(pc.utf8_is_alpha(terms))
            held = self._holds[:, np.flatnonzero(pc.is_in(self._terms, words))].sum(axis=1)
            self._corpus_shares[key] = (held == len(words)).sum() / max(len(held), 1)
        return self._corpus_shares[key]
