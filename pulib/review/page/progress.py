"""How far a topic has come: its figures, its chart, and whether to stop."""

from dataclasses import dataclass
from math import isnan
from typing import NamedTuple

import numpy as np

from pulib.learn.block import Label
from pulib.learn.estimate import Figures, Interval
from pulib.review.page.desk import Desk, TopicState

_WIDTH, _HEIGHT = 260, 84
_MOST_POINTS = 130


class Chart(NamedTuple):
    """The count by the number of answers, as SVG points."""

    band: str
    line: str
    top: float
    first: int
    last: int

    @staticmethod
    def of(counts: dict[int, Interval]) -> "Chart | None":
        known = [(answers, *count) for answers, count in counts.items() if not isnan(count[0])]
        if len(known) < 2:
            return None
        chosen = np.unique(np.linspace(0, len(known) - 1, _MOST_POINTS).round().astype(int))
        answers, middle, low, high = np.array(known)[chosen].T
        # One wild early interval must not flatten all the rest.
        top = max(min(high.max(), 3 * high[-1]), 1)
        across = _WIDTH * (answers - answers[0]) / (answers[-1] - answers[0])

        def points(values: np.ndarray) -> list[str]:
            down = _HEIGHT * (1 - np.minimum(values / top, 1))
            return [f"{x:.1f},{y:.1f}" for x, y in zip(across, down, strict=True)]

        band = " ".join(points(high) + points(low)[::-1])
        return Chart(band, " ".join(points(middle)), top, int(answers[0]), int(answers[-1]))


@dataclass(frozen=True)
class Progress:
    confirmed: int
    figures: Figures  # As of the last refit.
    flagged: int
    refusal: str | None
    learning: bool
    chart: Chart | None
    leads_with_range: bool  # Until an answer has trained, one number would claim too much.

    @staticmethod
    def of(desk: Desk, topic: TopicState) -> "Progress":
        standing = topic.standing
        return Progress(
            desk.model.confirmed(desk.labels(topic)),
            standing.figures,
            round(desk.shelf.stands_for @ standing.flagged),
            standing.ranking.topic.refusal,
            topic.learned < topic.changes,
            Chart.of(topic.counts) if desk.model.learning else None,
            not (standing.figures.settled or np.isin(standing.labels, [Label.YES, Label.NO]).any()),
        )

    @property
    def total(self) -> Interval | None:
        """Never below what is confirmed, though the last answers are yet to be learned from."""
        total = self.figures.total
        return None if isnan(total[0]) else Interval(*(max(n, self.confirmed) for n in total))

    @property
    def is_all_found(self) -> bool:
        """Is at most a twentieth of the topic likely to be unread?"""
        total, unread = self.figures.total, self.figures.unread
        return bool(unread.high <= max(0.05 * total.estimate, 0.5))
