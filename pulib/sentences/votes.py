"""From rows of labels to each sentence's roles."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple


class Vote(NamedTuple):
    """One row: the roles that someone gave a sentence."""

    document: Hashable
    sentence: Hashable  # The same for the rows of one sentence, within its document.
    text: str
    voter: Hashable
    roles: list[str]


class Labelled(NamedTuple):
    document: Hashable
    text: str
    roles: frozenset[str]
    voters: int


def count_votes(votes: Iterable[Vote]) -> list[Labelled]:
    """Each sentence once, with the roles that more than half of its voters gave it.

    A voter may give several roles, in one row or in many.
    """
    ballots: dict[Hashable, dict[Hashable, set[str]]] = defaultdict(lambda: defaultdict(set))
    firsts: dict[Hashable, Vote] = {}
    for vote in votes:
        key = vote.document, vote.sentence
        firsts.setdefault(key, vote)
        ballots[key][vote.voter].update(vote.roles)
    return [
        Labelled(vote.document, vote.text, _majority(ballots[key]), len(ballots[key]))
        for key, vote in firsts.items()
    ]


def _majority(ballots: dict[Hashable, set[str]]) -> frozenset[str]:
    counts = Counter(role for roles in ballots.values() for role in roles)
    return frozenset(role for role, count in counts.items() if 2 * count > len(ballots))
