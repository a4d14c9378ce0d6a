"""Where a topic stands after some answers: its ranking, its figures, and what to ask next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from pulib.documents.thresholds import threshold_of
from pulib.formats.sheet import SheetRow
from pulib.learn.auto import AutoLearner
from pulib.learn.auto.pool import Pool
from pulib.learn.block import Block, Label
from pulib.learn.estimate import Figures
from pulib.learn.fit import Scorer
from pulib.learn.questions import Order
from pulib.model.answers import Answers
from pulib.model.drift import histogram
from pulib.model.explanation import heaviest_terms
from pulib.model.figures import estimate_for, figures_of
from pulib.model.model import Model, Topic
from pulib.model.questions import Questioner
from pulib.review.page.shelf import Shelf
from pulib.settings.commands import ClassifySettings
from pulib.text.stop_words import is_content_word

_CHOSEN = 10  # Questions that are chosen with care. A refit comes long before they run out.
_LEAST_MARKED = 0.1  # Of the heaviest term's weight.
_ANSWERS = (Label.YES, Label.NO, Label.PICKED, Label.PICKED_NO)


@dataclass(frozen=True)
class Learning:
    """What `classify` holds in memory when it fits."""

    learner: AutoLearner
    pool: Pool
    settings: ClassifySettings

    def refit(self, shelf: Shelf, topic: Topic, number: int, rows: Sequence[SheetRow]) -> "Ranking":
        """The sheet's `rows` replace whatever the pool was told of their texts before."""
        rows = [row for row in rows if row.digest in shelf.row_of]
        taught = Answers([row for row in rows if row.answer is not None]).training_rows()
        places = np.array([shelf.row_of[row.digest or 0] for row in taught], int)
        labels = np.zeros((len(places), self.pool.block.labels.shape[1]), np.int8)
        labels[:, number] = [row.label for row in taught]
        answers = Block.labelled(shelf.counts[places], labels, shelf.embeddings[places])
        pool = self._without(shelf.keys[[shelf.row_of[row.digest] for row in rows]], number)
        fit = self.learner.fit_on(pool.with_labels(answers, self.settings.seed), [number])
        (new,) = fit.topics
        topic = replace(topic, threshold=new.threshold, refusal=new.refusal, estimate=new.estimate)
        if not topic.refusal:
            topic = replace(topic, threshold=threshold_of(topic, self.settings, lambda _: None))
        return Ranking(topic, fit.scorer, 0, self.settings.top)

    def _without(self, keys: np.ndarray, number: int) -> Pool:
        block, labels = self.pool.block, self.pool.block.labels.copy()
        labels[np.isin(block.keys, keys) & np.isin(labels[:, number], _ANSWERS), number] = 0
        return replace(self.pool, block=replace(block, labels=labels))


@dataclass(frozen=True)
class Ranking:
    """What scores and flags one topic."""

    topic: Topic
    scorer: Scorer
    column: int  # The topic's, among the scorer's.
    top: int | None = None  # How many to flag, in place of the topic's threshold.


@dataclass(frozen=True)
class Standing:
    ranking: Ranking
    scores: np.ndarray  # Of the shelf's rows.
    labels: np.ndarray
    flagged: np.ndarray
    figures: Figures
    queues: dict[Order, np.ndarray]  # The rows to ask about, in order.
    weights: np.ndarray  # Of the terms that tell a reader something.
    marked_weights: np.ndarray  # The heavier of those. With all, marks would look random.


class LiveModel:
    """The run's model, refitted to a sheet. With no `learning`, answers are only counted."""

    def __init__(
        self, shelf: Shelf, saved: Model, learning: Learning | None, seed: int, trained_on: bool
    ) -> None:
        self.shelf, self.saved, self.learning = shelf, saved, learning
        self._seed, self._trained_on = seed, trained_on
        self._content_words = is_content_word(saved.vocabulary)

    def standing(self, number: int, rows: Sequence[SheetRow]) -> Standing:
        """`rows` are the sheet's for this topic."""
        shelf, topic = self.shelf, self.saved.topics[number]
        ranking = Ranking(topic, self.saved.scorer, number)
        if self.learning:
            ranking = self.learning.refit(shelf, topic, number, rows)
        scores = ranking.scorer.score(shelf.counts, shelf.embeddings)[:, ranking.column]
        labels = self.labels(number, rows)
        # A card that was answered is one text. The rows that it stood for are still unread.
        unread = shelf.stands_for - (labels != Label.UNLABELED) * shelf.copies
        above = _above_threshold(ranking, scores, unread)
        counts = histogram(scores, unread)
        estimate = estimate_for(ranking.topic, counts, self._trained_on)
        figures = figures_of(estimate, counts, round(unread @ above), self.confirmed(labels))
        open_ = shelf.distinct[labels[shelf.distinct] == Label.UNLABELED]
        seed = self._seed + len(rows)
        queues = {each: self._queue(ranking, scores, open_, each, seed) for each in get_args(Order)}
        flagged = above & (labels == Label.UNLABELED)
        weights = ranking.scorer.term_weights(ranking.column) * self._content_words
        marked_weights = weights * (weights >= _LEAST_MARKED * weights.max(initial=0))
        return Standing(ranking, scores, labels, flagged, figures, queues, weights, marked_weights)

    def labels(self, number: int, rows: Sequence[SheetRow]) -> np.ndarray:
        """The sheet replaces an earlier answer, but no example or known negative."""
        labels = self.shelf.given[:, number].copy()
        free = ~np.isin(labels, [Label.EXAMPLE, Label.NEGATIVE])
        for answer, label in ((None, Label.UNLABELED), (True, Label.YES), (False, Label.NO)):
            digests = np.array([row.digest for row in rows if row.answer is answer], np.int64)
            labels[free & np.isin(self.shelf.digests, digests)] = label
        return labels

    def confirmed(self, labels: np.ndarray) -> int:
        return int(self.shelf.copies[labels == Label.YES].sum())

    def words(self, ranking: Ranking, weights: np.ndarray, rows: np.ndarray) -> list[list[str]]:
        """For each row, the words that raise its score most."""
        vectors = ranking.scorer.vectors(self.shelf.counts[rows])
        return heaviest_terms(vectors, weights, self.saved.vocabulary).to_pylist()

    def _queue(
        self, ranking: Ranking, scores: np.ndarray, rows: np.ndarray, order: Order, seed: int
    ) -> np.ndarray:
        questioner = Questioner(self.saved.method, ranking.topic, order, seed)
        ranks = questioner.ranks(scores[rows], self.shelf.keys[rows])
        chosen = questioner.choose(ranking.scorer, self.shelf.counts, rows, ranks, _CHOSEN)
        rows = rows[np.argsort(ranks, kind="stable")]
        return np.append(chosen, rows[~np.isin(rows, chosen)])


def _above_threshold(ranking: Ranking, scores: np.ndarray, unread: np.ndarray) -> np.ndarray:
    if not ranking.top or ranking.topic.refusal:
        return scores > ranking.topic.threshold
    best_first = np.argsort(-scores)
    left_out = best_first[unread[best_first].cumsum() > ranking.top]
    return scores > scores[left_out].max(initial=-np.inf)
