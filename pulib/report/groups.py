"""Compare the examples, the finds and the corpus by the values of a kept column."""

import re
from collections import Counter
from typing import NamedTuple

from pulib.record.scores import GroupCounts

_MONTH = re.compile(r"\d{4}-\d\d")
_MOST_ROWS = 10


class Breakdown(NamedTuple):
    labels: list[str]
    counts: dict[str, list[int]]  # By group, for those that have any documents.
    is_timeline: bool

    @property
    def shares(self) -> dict[str, list[float]]:
        totals = {group: sum(counts) for group, counts in self.counts.items()}
        return {group: [n / totals[group] for n in self.counts[group]] for group in totals}


def breakdown(column: GroupCounts) -> Breakdown:
    """Every month in order; of other values, those that weigh most, then the rest together."""
    # Examples that lack the column have only blanks, which say nothing.
    groups = {name: Counter(getattr(column, name)) for name in ("corpus", "examples", "flagged")}
    groups = {name: counts for name, counts in groups.items() if any(counts)}
    values = sorted(set().union(*groups.values()))
    is_long = len(values) > _MOST_ROWS + 1
    is_timeline = is_long and all(map(_MONTH.fullmatch, filter(None, values)))
    shown = _heaviest(values, groups) if is_long and not is_timeline else values
    labels = [value or "(blank)" for value in shown]
    counts = {name: [group[value] for value in shown] for name, group in groups.items()}
    if len(shown) < len(values):
        labels.append(f"({len(values) - len(shown)} others)")
        counts = {name: [*row, groups[name].total() - sum(row)] for name, row in counts.items()}
    return Breakdown(labels, counts, is_timeline)


def _heaviest(values: list[str], groups: dict[str, Counter[str]]) -> list[str]:
    totals = [(group, group.total()) for group in groups.values()]
    weight = {value: sum(group[value] / total for group, total in totals) for value in values}
    return sorted(values, key=lambda value: -weight[value])[:_MOST_ROWS]
