"""A sitting: what is asked now, what was answered, and the refits that follow behind."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from pulib.errors import InputError
from pulib.formats.sheet import SheetRow
from pulib.learn.block import Label
from pulib.learn.estimate import Interval
from pulib.learn.questions import Order
from pulib.review.page.live_sheet import LiveSheet
from pulib.review.page.shelf import Card
from pulib.review.page.standing import LiveModel, Standing

Reply = Literal["yes", "no", "skip"]


@dataclass
class TopicState:
    """One topic's part of the sitting."""

    number: int  # Among the model's topics.
    name: str
    standing: Standing
    counts: dict[int, Interval] = field(default_factory=dict)  # By the number of answers.
    shown: dict[Order, int] = field(default_factory=dict)  # A refit must not swap what is read.
    earlier: list[SheetRow] = field(default_factory=list)  # What each undo puts back.
    changes: int = 0
    learned: int = 0  # How many of the changes the standing has taken in.
    trouble: str = ""


class Desk:
    """Use it inside `with desk.held():`. A document goes by the digest of its text."""

    def __init__(self, model: LiveModel, sheet: LiveSheet, numbers: list[int]) -> None:
        self.model, self.shelf, self.sheet = model, model.shelf, sheet
        self._changed, self._closed = threading.Condition(), False
        self.topics = [self._state_of(number) for number in numbers]

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._changed:
            yield

    @contextmanager
    def refitting(self) -> Iterator[None]:
        threading.Thread(target=self._keep_up, daemon=True).start()
        try:
            yield
        finally:
            with self._changed:  # An answer that is being saved is saved first.
                self._closed = True
                self._changed.notify_all()

    def refresh(self) -> None:
        if self.sheet.refresh():
            for topic in self.topics:
                self._touch(topic)

    def catch_up(self) -> None:
        """Wait until every answer has been learned from."""
        self._changed.wait_for(lambda: self._closed or not self._behind())

    def question(self, topic: TopicState, order: Order) -> int | None:
        """The sheet's own blank rows come first: answered by score, an audit would be unfair."""
        if waiting := self.waiting(topic):
            shown = topic.shown.get(order)
            topic.shown[order] = shown if shown and shown in waiting else waiting[0]
        elif order not in topic.shown or self.row(topic, topic.shown[order]):
            digests = map(int, self.shelf.digests[topic.standing.queues[order]])
            if (fresh := next((d for d in digests if not self.row(topic, d)), None)) is None:
                return None
            topic.shown[order] = fresh
        return topic.shown[order]

    def waiting(self, topic: TopicState) -> list[int]:
        return [row.digest for row in self.sheet.of(topic.name) if not row.is_read]

    def row(self, topic: TopicState, digest: int) -> SheetRow | None:
        return self.sheet.rows.get((topic.name, digest))

    def card(self, topic: TopicState, digest: int) -> Card | None:
        if digest in self.shelf.row_of:
            return self.shelf.cards[self.shelf.row_of[digest]]
        row = self.row(topic, digest)  # The corpus may have lost it since.
        return Card(row.id, row.text) if row else None

    def matches(self, topic: TopicState, query: re.Pattern[str]) -> np.ndarray:
        """The shelf's rows: first the unread that the model misses, each kind best first."""
        rows, standing = self.shelf.holding(query), topic.standing
        is_read = self.labels(topic)[rows] != Label.UNLABELED
        return rows[np.lexsort((-standing.scores[rows], standing.flagged[rows], is_read))]

    def labels(self, topic: TopicState) -> np.ndarray:
        return self.model.labels(topic.number, self.sheet.of(topic.name))

    def is_given(self, topic: TopicState, digest: int) -> bool:
        """As an example, a known negative or an earlier sheet's answer: none may be gainsaid."""
        row = self.shelf.row_of.get(digest)
        known = row is not None and self.shelf.given[row, topic.number] != Label.UNLABELED
        return bool(known and not self.row(topic, digest))

    def answer(self, topic: TopicState, digest: int, reply: Reply, searched: bool) -> None:
        self.refresh()
        row, card = self.row(topic, digest), self.card(topic, digest)
        if not card or self.is_given(topic, digest):
            raise InputError("That document cannot be answered. Reload the page.")
        purpose = "picked" if searched else "teach"
        row = row or SheetRow(topic.name, card.text, card.id, purpose, digest, kept=card.kept)
        answer = {"yes": True, "no": False}.get(reply)
        self.sheet.put(replace(row, answer=answer, unsure=answer is None))
        topic.earlier.append(row)
        self._touch(topic)

    def undo(self, topic: TopicState) -> SheetRow | None:
        """The row as it is now. Past this sitting's answers, it goes on up the sheet."""
        self.refresh()
        if not (row := self.undone(topic)):
            return None
        self.sheet.put(row)
        del topic.earlier[-1:]
        if not row.is_read:
            topic.shown = {"teach": row.digest, "best": row.digest}
        self._touch(topic)
        return row

    def undone(self, topic: TopicState) -> SheetRow | None:
        """What `undo` would write."""
        if topic.earlier:
            return topic.earlier[-1]
        read = [row for row in self.sheet.of(topic.name) if row.is_read]
        return replace(read[-1], answer=None, unsure=False) if read else None

    def _state_of(self, number: int) -> TopicState:
        rows = self.sheet.of(name := self.model.saved.topics[number].name)
        topic = TopicState(number, name, self.model.standing(number, rows))
        _note_count(topic, rows)
        return topic

    def _touch(self, topic: TopicState) -> None:
        topic.changes += 1
        self._changed.notify_all()

    def _behind(self) -> list[TopicState]:
        return [topic for topic in self.topics if topic.learned < topic.changes]

    def _keep_up(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._behind())
                if self._closed:
                    return
                work = [(each, each.changes, self.sheet.of(each.name)) for each in self._behind()]
            for topic, changes, rows in work:
                self._refit(topic, changes, rows)

    def _refit(self, topic: TopicState, changes: int, rows: list[SheetRow]) -> None:
        try:
            standing, trouble = self.model.standing(topic.number, rows), ""
        except Exception as error:  # Asking and recording must go on.
            standing, trouble = topic.standing, f"The last answers were not learned from: {error}"
        with self._changed:
            topic.standing, topic.trouble, topic.learned = standing, trouble, changes
            _note_count(topic, rows)
            self._changed.notify_all()


def _note_count(topic: TopicState, rows: list[SheetRow]) -> None:
    answers = sum(row.answer is not None for row in rows)
    topic.counts = {each: count for each, count in topic.counts.items() if each < answers}
    topic.counts[answers] = topic.standing.figures.total
