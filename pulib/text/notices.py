"""Set aside the passages that a topic's examples share word for word, such as a copyright line.

Otherwise they are the surest sign of an example, and they become the topic.
"""

import heapq
from collections import Counter
from collections.abc import Sequence
from zlib import crc32

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array

from pulib.text.shared import Piece, SharedPassages, runs
from pulib.text.tokenizer import Tokenizer
from pulib.text.vocabulary import TermCounts
from pulib.text.wording import Wording

_SAMPLE, _SAMPLED_CHARACTERS = 1000, 10_000
_COMPARED, _NEIGHBOURS = 5000, 50
_COPY = 0.9  # A document that holds this much of an example's words, by weight, is its copy.
_USUAL = 0.7  # Of a passage's share of the examples. In more neighbours than that, it stays.
_MOST_QUOTED = 20


def without_notices(
    texts: Sequence[str], tokenizer: Tokenizer, corpus: TermCounts | None
) -> tuple[list[str], list[str]]:
    """The texts without their shared passages, and the commonest of those passages.

    `corpus` is a random sample of some thousand documents. A passage stays if it is as usual
    among those that resemble the examples, since the lack of it would then mark the examples.
    A text that loses nothing comes back as it was given, and any other in its readable form.
    """
    drawn = heapq.nsmallest(_SAMPLE, set(texts), key=_draw)
    sample = [Wording(_both_ends(tokenizer.readable(text))) for text in drawn]
    shared = SharedPassages(sample)
    notices = _Notices(shared, tokenizer, tokenizer.count([]))
    if not any(map(notices.find, sample)):
        return list(texts), []
    if corpus is not None:
        bare = tokenizer.count([notices.remove(each.text) for each in sample])
        notices = _Notices(shared, tokenizer, _most_alike(corpus, bare))
    return [notices.remove(text) for text in texts], notices.quotes()


def _most_alike(corpus: TermCounts, examples: TermCounts) -> TermCounts:
    """The documents that have most in common with the examples, other than copies of them."""
    corpus = corpus.take(np.argsort(corpus.digests)[:_COMPARED])
    documents, given = (
        (each > 0).astype(np.float32) for each in (corpus.counts, examples.encode(corpus.terms))
    )
    weights = np.log((documents.shape[0] + 1) / (documents.sum(axis=0) + 1)) ** 2
    weighted = csr_array(given * weights)
    held = (documents @ weighted.T).toarray() / np.maximum(weighted.sum(axis=1), 1e-9)
    is_copy = (held > _COPY).any(axis=1)
    likeness = held.sum(axis=1) / np.sqrt(np.maximum(documents @ weights, 1e-9))
    order = np.lexsort((corpus.digests, -likeness))
    return corpus.take(order[~is_copy[order]][:_NEIGHBOURS])


def _draw(text: str) -> tuple[int, str]:
    return crc32(text.encode(errors="replace")), text


def _both_ends(text: str) -> str:
    half = _SAMPLED_CHARACTERS // 2
    return text if len(text) <= 2 * half else f"{text[:half]}\n{text[-half:]}"


class _Notices:
    """Removes what is shared and is not as usual among the neighbours, and remembers it."""

    def __init__(self, shared: SharedPassages, tokenizer: Tokenizer, corpus: TermCounts) -> None:
        self._shared, self._tokenizer = shared, tokenizer
        self._terms, self._holds = corpus.terms, (corpus.counts > 0).tocsc()
        self._corpus_shares: dict[int, float] = {}
        self._removed: Counter[int] = Counter()
        self._quotes: dict[int, str] = {}

    def find(self, wording: Wording) -> list[list[int]]:
        """The runs of units to remove. A text is never emptied."""
        marked = np.zeros(len(wording), bool)
        chance = int(wording.key(0, len(wording))) / 2**64
        for piece in self._shared.pieces(wording):
            # It stays on as large a share of the examples as of their neighbours, or on all.
            if self._corpus_share(wording, piece) / piece.share <= min(chance, _USUAL):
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
