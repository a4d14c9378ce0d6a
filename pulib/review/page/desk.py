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
from pulib.review.page.standing import Judge, Standing

Reply = Literal["yes", "no", "skip"]


@dataclass
class Thread:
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

    def __init__(self, judge: Judge, sheet: LiveSheet, topics: list[int]) -> None:
        self.judge, self.shelf, self.sheet = judge, judge.shelf, sheet
        self._changed, self._closed = threading.Condition(), False
        self.threads = [self._thread(number) for number in topics]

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
            for thread in self.threads:
                self._touch(thread)

    def catch_up(self) -> None:
        """Wait until every answer has been learned from."""
        self._changed.wait_for(lambda: self._closed or not self._behind())

    def question(self, thread: Thread, order: Order) -> int | None:
        """The sheet's own blank rows come first: answered by score, an audit would be unfair."""
        if waiting := self.waiting(thread):
            shown = thread.shown.get(order)
            thread.shown[order] = shown if shown and shown in waiting else waiting[0]
        elif order not in thread.shown or self.row(thread, thread.shown[order]):
            digests = map(int, self.shelf.digests[thread.standing.queues[order]])
            if (fresh := next((d for d in digests if not self.row(thread, d)), None)) is None:
                return None
            thread.shown[order] = fresh
        return thread.shown[order]

    def waiting(self, thread: Thread) -> list[int]:
        return [row.digest for row in self.sheet.of(thread.name) if not row.is_read]

    def row(self, thread: Thread, digest: int) -> SheetRow | None:
        return self.sheet.rows.get((thread.name, digest))

    def card(self, thread: Thread, digest: int) -> Card | None:
        if digest in self.shelf.row_of:
            return self.shelf.cards[self.shelf.row_of[digest]]
        row = self.row(thread, digest)  # The corpus may have lost it since.
        return Card(row.id, row.text) if row else None

    def matches(self, thread: Thread, query: re.Pattern[str]) -> np.ndarray:
        """The shelf's rows: first the unread that the model misses, each kind best first."""
        rows, standing = self.shelf.holding(query), thread.standing
        is_read = self.labels(thread)[rows] != Label.UNLABELED
        return rows[np.lexsort((-standing.scores[rows], standing.flagged[rows], is_read))]

    def labels(self, thread: Thread) -> np.ndarray:
        return self.judge.labels(thread.number, self.sheet.of(thread.name))

    def is_given(self, thread: Thread, digest: int) -> bool:
        """As an example, a known negative or an earlier sheet's answer: none may be gainsaid."""
        row = self.shelf.row_of.get(digest)
        known = row is not None and self.shelf.given[row, thread.number] != Label.UNLABELED
        return bool(known and not self.row(thread, digest))

    def answer(self, thread: Thread, digest: int, reply: Reply, searched: bool) -> None:
        self.refresh()
        row, card = self.row(thread, digest), self.card(thread, digest)
        if not card or self.is_given(thread, digest):
            raise InputError("That document cannot be answered. Reload the page.")
        purpose = "picked" if searched else "teach"
        row = row or SheetRow(thread.name, card.text, card.id, purpose, digest, kept=card.kept)
        answer = {"yes": True, "no": False}.get(reply)
        self.sheet.put(replace(row, answer=answer, unsure=answer is None))
        thread.earlier.append(row)
        self._touch(thread)

    def undo(self, thread: Thread) -> SheetRow | None:
        """The row as it is now. Past this sitting's answers, it goes on up the sheet."""
        self.refresh()
        if not (row := self.undone(thread)):
            return None
        self.sheet.put(row)
        del thread.earlier[-1:]
        if not row.is_read:
            thread.shown = {"teach": row.digest, "best": row.digest}
        self._touch(thread)
        return row

    def undone(self, thread: Thread) -> SheetRow | None:
        """What `undo` would write."""
        if thread.earlier:
            return thread.earlier[-1]
        read = [row for row in self.sheet.of(thread.name) if row.is_read]
        return replace(read[-1], answer=None, unsure=False) if read else None

    def _thread(self, number: int) -> Thread:
        rows = self.sheet.of(name := self.judge.model.topics[number].name)
        thread = Thread(number, name, self.judge.standing(number, rows))
        _note_count(thread, rows)
        return thread

    def _touch(self, thread: Thread) -> None:
        thread.changes += 1
        self._changed.notify_all()

    def _behind(self) -> list[Thread]:
        return [thread for thread in self.threads if thread.learned < thread.changes]

    def _keep_up(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._behind())
                if self._closed:
                    return
                work = [(each, each.changes, self.sheet.of(each.name)) for each in self._behind()]
            for thread, changes, rows in work:
                self._refit(thread, changes, rows)

    def _refit(self, thread: Thread, changes: int, rows: list[SheetRow]) -> None:
        try:
            standing, trouble = self.judge.standing(thread.number, rows), ""
        except Exception as error:  # Asking and recording must go on.
            standing, trouble = thread.standing, f"The last answers were not learned from: {error}"
        with self._changed:
            thread.standing, thread.trouble, thread.learned = standing, trouble, changes
            _note_count(thread, rows)
            self._changed.notify_all()


def _note_count(thread: Thread, rows: list[SheetRow]) -> None:
    answers = sum(row.answer is not None for row in rows)
    thread.counts = {each: count for each, count in thread.counts.items() if each < answers}
    thread.counts[answers] = thread.standing.figures.total
