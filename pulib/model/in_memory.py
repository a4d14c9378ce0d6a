"""Train `auto` on a corpus that is in memory, again and again as answers come in.

The steps are those of `pulib classify`, so the result is the same.
"""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from warnings import warn

import numpy as np
import pyarrow as pa

from pulib.learn.auto import AutoLearner, AutoScorer
from pulib.learn.block import Block
from pulib.learn.corpus import MemoryCorpus, TermStatistics
from pulib.learn.estimate import Figures
from pulib.learn.hashing import content_keys
from pulib.learn.questions import Order
from pulib.model.drift import Profile, histogram
from pulib.model.examples import Examples
from pulib.model.figures import figures_of
from pulib.model.identity import Identities
from pulib.model.known import Known
from pulib.model.model import Model
from pulib.model.predictions import Predictions, Predictor
from pulib.model.questions import Questioner
from pulib.model.training import (
    Training,
    build_model,
    refuse_empty,
    usable_vocabulary,
)
from pulib.text.spec import TokenizerSpec
from pulib.text.vocabulary import TermCounts, choose_vocabulary


@dataclass(frozen=True)
class MemoryFit:
    """One topic's model, and its verdicts on the corpus."""

    training: Training
    predictions: Predictions
    keys: np.ndarray  # `content_keys` of the documents.
    occurrences: int  # Of all terms in the corpus.

    @cached_property
    def figures(self) -> Figures:
        flagged, yes = int(self.predictions.flagged.sum()), int((self.predictions.answer > 0).sum())
        return figures_of(self.training.model.topics[0].estimate, self._histogram, flagged, yes)

    def questions(self, size: int, order: Order, seed: int) -> np.ndarray:
        """The rows to read next."""
        predictions, model = self.predictions, self.training.model
        rows = np.flatnonzero(predictions.open)
        rows = rows[np.unique(self.keys[rows], return_index=True)[1]]
        questioner = Questioner(model.method, model.topics[0], order, seed)
        ranks = questioner.ranks(predictions.scores[rows, 0], self.keys[rows])
        return questioner.choose(model.scorer, predictions.counts, rows, ranks, size)

    def predictions_at(self, rows: np.ndarray) -> Predictions:
        whole = self.predictions
        return Predictions(*(getattr(whole, field.name)[rows] for field in fields(whole)))

    def profiled_model(self) -> Model:
        unknown = 1 - self.predictions.counts.sum() / max(self.occurrences, 1)
        profile = self.training.for_new_text(Profile(unknown, self._histogram[None]))
        return replace(self.training.model, training=profile)

    @cached_property
    def _histogram(self) -> np.ndarray:
        return histogram(self.predictions.scores[self.predictions.open])


class MemoryTrainer:
    def __init__(
        self,
        corpus: Identities,
        examples: Examples,
        spec: TokenizerSpec,
        embedding_column: str | None,
        max_terms: int,
        seed: int,
    ) -> None:
        self._corpus, self._examples, self._spec = corpus, examples, spec
        self._embedding_column = embedding_column
        self._given = Known.of(examples, 0).labels(corpus)
        counted, labelled = corpus.counted, examples.documents.counted
        is_unlabeled = corpus.unlabeled(examples.keys)
        vocabulary, terms = _vocabulary(counted.take(is_unlabeled), labelled, max_terms)
        refuse_empty(terms, examples)
        self._vocabulary, self._terms = usable_vocabulary(vocabulary, terms, examples, "auto", warn)
        self._counts = counted.encode(self._vocabulary)
        self._keys = content_keys(self._counts)
        known = Block.labelled(
            labelled.encode(self._vocabulary), examples.labels, labelled.embeddings
        )
        unlabeled = self._block(np.flatnonzero(is_unlabeled), np.zeros(is_unlabeled.sum()))
        self._learner = AutoLearner(MemoryCorpus(known, [unlabeled], self._terms), seed)
        space = self._learner.space
        self._model_keys = space.keys(self._counts)
        features = space.features(self._counts, counted.embeddings)
        self._features = replace(features, terms=space.vectors(self._counts))
        self._occurrences = int(counted.counts.sum())

    @property
    def digests(self) -> np.ndarray:
        return self._corpus.digests

    def given_label(self, row: int) -> int:
        """Above 0 for an example, and below 0 for a known negative."""
        return int(self._given[row])

    def first_copies(self, rows: np.ndarray) -> list[int]:
        """For each row, the first that has the same text."""
        return [int(np.argmax(self.digests == self.digests[row])) for row in rows]

    def fit(self, answered: np.ndarray, labels: np.ndarray) -> MemoryFit:
        """With these rows answered `Label.YES` or `Label.NO`."""
        worded = np.diff(self._corpus.counted.counts.indptr)[answered] > 0
        fit = self._learner.fit(self._block(answered[worded], labels[worded]))
        model = build_model(
            "auto", fit, self._examples, self._spec, self._vocabulary, {}, self._embedding_column
        )
        (topic,), digests = model.topics, self._corpus.digests[answered]
        known = topic.known.answered(digests[labels > 0], digests[labels < 0])
        model = replace(model, topics=[replace(topic, known=known)])
        assert isinstance(fit.scorer, AutoScorer)
        scores = fit.scorer.rescore(self._model_keys, self._features)
        predictions = Predictor(model).decide(self._corpus, self._counts, scores)
        training = Training(model, fit, self._terms)
        return MemoryFit(training, predictions, self._keys, self._occurrences)

    def _block(self, rows: np.ndarray, labels: np.ndarray) -> Block:
        embeddings = self._corpus.counted.embeddings[rows]
        return Block.labelled(self._counts[rows], labels[:, None], embeddings)


def _vocabulary(
    unlabeled: TermCounts, labelled: TermCounts, size: int
) -> tuple[pa.StringArray, TermStatistics]:
    """What `TermTable.vocabulary` gives on Spark."""
    counted = TermCounts.stack([labelled, unlabeled])
    table = choose_vocabulary(counted.sums(), size, labelled.sums()["term"].combine_chunks())
    occurrences, documents = (table[name].to_numpy() for name in ("occurrences", "documents"))
    totals = float(counted.counts.sum()), len(counted.digests)
    return table["term"].combine_chunks(), TermStatistics(
        occurrences.astype(float), documents, *totals
    )
