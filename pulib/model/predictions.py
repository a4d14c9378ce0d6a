"""A model's predictions on a batch of documents: the columns of the output."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from pulib.learn.block import Label
from pulib.model.explanation import at_rows, heaviest_terms
from pulib.model.identity import Identities
from pulib.model.model import Model
from pulib.text.stop_words import is_content_word
from pulib.text.tokenizer import NO_TEXT
from pulib.text.vocabulary import TermCounts


@dataclass(frozen=True)
class Predictions:
    """Each matrix is documents by topics."""

    counts: csr_array
    has_text: np.ndarray
    scores: np.ndarray  # NaN for a document with no text.
    probability: np.ndarray  # NaN also for a method that has none.
    example: np.ndarray
    answer: np.ndarray  # `Label.YES`, `Label.NO`, or 0 if there is none.
    open: np.ndarray  # Does the score decide? Not for examples, known negatives and answers.
    flagged: np.ndarray  # Open, and above the threshold.

    @property
    def found(self) -> np.ndarray:
        """Positive, but no example."""
        return self.flagged | (self.answer == Label.YES)


class Predictor:
    def __init__(self, model: Model) -> None:
        self.model = model

    def __call__(self, counted: TermCounts) -> Predictions:
        counts = counted.encode(self.model.vocabulary)
        scores = self.model.scorer.score(counts, counted.embeddings)
        return self.decide(Identities(counted), counts, scores)

    def decide(self, documents: Identities, counts: csr_array, scores: np.ndarray) -> Predictions:
        """From the documents' counts over the model's vocabulary, and the scorer's scores."""
        topics, has_text = self.model.topics, documents.digests != NO_TEXT
        scores = np.where(has_text[:, None], scores.astype(float), np.nan)
        labels = np.column_stack([topic.known.labels(documents) for topic in topics])
        answer = labels * np.isin(labels, [Label.YES, Label.NO])
        probability = np.full_like(scores, np.nan)
        for number, topic in enumerate(topics):
            if topic.estimate:
                chances = topic.estimate.probability_of(scores[has_text, number])
                given = answer[has_text, number]
                probability[has_text, number] = np.where(given, given > 0, chances)
        example, open_ = labels == Label.EXAMPLE, has_text[:, None] & (labels == Label.UNLABELED)
        flagged = open_ & (scores > [topic.threshold for topic in topics])
        return Predictions(counts, has_text, scores, probability, example, answer, open_, flagged)

    def columns(self, predictions: Predictions) -> list[dict[str, pa.Array]]:
        """For each topic, its output columns in their order."""
        positive = predictions.found | predictions.example
        parts = self.model.scorer.parts(predictions.counts)
        explained = np.flatnonzero(positive.any(axis=1))
        vectors = self.model.scorer.vectors(predictions.counts[explained])
        tables = []
        for number, topic in enumerate(self.model.topics):
            chosen, answer = positive[:, number], predictions.answer[:, number]
            terms = self.heaviest_terms(vectors[chosen[explained]], number)
            columns = {
                "topic": pa.repeat(topic.name, len(chosen)),
                "score": pa.array(predictions.scores[:, number], from_pandas=True),
                "positive": pa.array(chosen),
                "probability": pa.array(predictions.probability[:, number], from_pandas=True),
                "example": pa.array(predictions.example[:, number]),
                "answer": pa.array(answer == Label.YES, mask=answer == 0),
                "terms": at_rows(terms, chosen),
            }
            for name, part in parts.items():
                columns[name] = pa.array(part[:, number].astype(float), mask=~predictions.has_text)
            tables.append(columns)
        return tables

    def part_names(self) -> list[str]:
        nothing = csr_array((0, len(self.model.vocabulary)), dtype=np.int32)
        return list(self.model.scorer.parts(nothing))

    def heaviest_terms(self, vectors: csr_array, topic: int) -> pa.ListArray:
        """For each document, the words that raise its score most."""
        return heaviest_terms(vectors, self.word_weights[topic], self.model.vocabulary)

    @cached_property
    def word_weights(self) -> list[np.ndarray]:
        """Each topic's term weights, but none for a term that would tell a reader nothing."""
        mask = is_content_word(self.model.vocabulary)
        return [self.model.scorer.term_weights(t) * mask for t in range(len(self.model.topics))]
