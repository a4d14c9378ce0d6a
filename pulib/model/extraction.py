"""From a batch of documents to a row for each sentence and role."""

from collections.abc import Sequence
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
    foreign: np.ndarray  # Is it in a language that no model saw?
    roles: dict[str, pa.Table]  # A row for each sentence.


class Extractor:
    """Several models differ only in their languages, and each scores the documents in its own."""

    def __init__(self, models: Sequence[SentenceModel]) -> None:
        self.tokenizer_spec, self.roles = models[0].tokenizer_spec, list(models[0].roles)
        self._predictors = list(map(_RolePredictor, models))

    def __call__(self, texts: list[str]) -> Extraction:
        documents, sentences, places = _split(texts, self.tokenizer_spec.tokenizer())
        tokenized = TokenizedSentences.of(sentences, documents, self.tokenizer_spec)
        languages = tokenized.languages()
        own = np.array([np.isin(languages, each.model.languages) for each in self._predictors])
        chosen = own.argmax(axis=0)
        used = np.unique(chosen) if len(chosen) else [0]
        tables = [self._predictors[each](tokenized, own[each]) for each in used]
        rows = np.searchsorted(used, chosen) * len(documents) + np.arange(len(documents))
        roles = {}
        for role in self.roles:
            found = pa.concat_tables(each[role] for each in tables).take(rows)
            roles[role] = pa.table(places | {name: found[name] for name in found.column_names})
        return Extraction(documents, ~own.any(axis=0) & (tokenized.lengths > 0), roles)


class _RolePredictor:
    def __init__(self, model: SentenceModel) -> None:
        self.model = model

    def __call__(self, tokenized: TokenizedSentences, own: np.ndarray) -> dict[str, pa.Table]:
        """For each role, a row for each sentence. Only those in its `own` language get a score."""
        encoded = self.model.encode(tokenized)
        return {role: self._predictions(role, encoded, own) for role in self.model.roles}

    def _predictions(self, role: str, sentences: Sentences, own: np.ndarray) -> pa.Table:
        scorer = self.model.roles[role]
        scores = np.where(own, score_role(scorer, sentences), np.nan).astype(float)
        positive = scores > scorer.threshold
        vectors = scorer.vectors(sentences.counts[positive])
        clues = heaviest_terms(vectors, scorer.plane[:-1] * self._readable, self._names)
        columns = {
            "role": pa.repeat(role, len(scores)),
            "score": pa.array(scores, from_pandas=True),
            "positive": pa.array(positive),
            "clues": at_rows(clues, positive),
        }
        return pa.table(columns)

    @cached_property
    def _names(self) -> pa.StringArray:
        return as_written(self.model.vocabulary)

    @cached_property
    def _readable(self) -> np.ndarray:
        return is_readable(self.model.vocabulary)


def by_paper(predictions: pa.Table, documents: np.ndarray, count: int) -> dict[str, pa.Array]:
    """For each of `count` documents, its positive sentences in order, and its highest score."""
    positive = predictions["positive"].to_numpy()
    offsets = np.searchsorted(documents[positive], np.arange(count + 1))
    texts = predictions["text"].filter(positive).combine_chunks()
    scores = np.full(count, np.nan)
    np.fmax.at(scores, documents, predictions["score"].to_numpy())
    return {
        "sentences": pa.ListArray.from_arrays(offsets, texts),
        "score": pa.array(scores, from_pandas=True),
        "positive": pa.array(np.diff(offsets) > 0),
    }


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
