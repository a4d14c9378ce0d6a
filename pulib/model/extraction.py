"""From a batch of documents to a row for each sentence and role."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pyarrow as pa

from pulib.learn.sentences.data import Sentences
from pulib.model.explanation import at_rows, heaviest_terms
from pulib.model.sentences import SentenceModel, TokenizedSentences, score_role
from pulib.text.phrases import as_written, is_readable
from pulib.text.sentences import find_sentences
from pulib.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class Extraction:
    documents: np.ndarray  # Each sentence's row in the batch.
    foreign: np.ndarray  # Is it in a language that the model never saw?
    roles: dict[str, pa.Table]  # A row for each sentence.


class Extractor:
    def __init__(self, model: SentenceModel) -> None:
        self.model = model

    def __call__(self, texts: list[str]) -> Extraction:
        documents, sentences, places = _split(texts, self.model.tokenizer_spec.tokenizer())
        tokenized = TokenizedSentences.of(sentences, documents, self.model.tokenizer_spec)
        encoded = self.model.encode(tokenized)
        foreign = ~np.isin(tokenized.languages(), self.model.languages) & (tokenized.lengths > 0)
        roles = {
            role: pa.table(places | self._predictions(role, encoded, foreign))
            for role in self.model.roles
        }
        return Extraction(documents, foreign, roles)

    def _predictions(
        self, role: str, sentences: Sentences, foreign: np.ndarray
    ) -> dict[str, pa.Array]:
        scorer = self.model.roles[role]
        scores = np.where(foreign, np.nan, score_role(scorer, sentences)).astype(float)
        positive = scores > scorer.threshold
        vectors = scorer.vectors(sentences.counts[positive])
        clues = heaviest_terms(vectors, scorer.plane[:-1] * self._readable, self._names)
        return {
            "role": pa.repeat(role, len(scores)),
            "score": pa.array(scores, from_pandas=True),
            "positive": pa.array(positive),
            "clues": at_rows(clues, positive),
        }

    @cached_property
    def _names(self) -> pa.StringArray:
        return as_written(self.model.vocabulary)

    @cached_property
    def _readable(self) -> np.ndarray:
        return is_readable(self.model.vocabulary)


def _split(
    texts: list[str], tokenizer: Tokenizer
) -> tuple[np.ndarray, list[str], dict[str, pa.Array]]:
    """Each sentence's document, its text, and the columns that place it."""
    texts = [tokenizer.readable(text) for text in texts]
    spans = [find_sentences(text, tokenizer.cleaning) for text in texts]
    sentences = [text[a:b] for text, found in zip(texts, spans, strict=True) for a, b in found]
    documents = np.repeat(np.arange(len(texts)), [len(found) for found in spans])
    edges = np.fromiter(chain.from_iterable(chain.from_iterable(spans)), np.int32)
    positions = np.arange(len(documents)) - np.searchsorted(documents, documents)
    places = {
        "position": pa.array(positions, pa.int32()),
        "start": pa.array(edges[::2]),
        "end": pa.array(edges[1::2]),
        "text": pa.array(sentences, pa.string()),
    }
    return documents, sentences, places
