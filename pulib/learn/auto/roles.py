"""What each document of the pool is to one topic."""

from dataclasses import dataclass, replace

import numpy as np

from pulib.learn.auto.pool import Pool
from pulib.learn.block import Label


@dataclass(frozen=True)
class Roles:
    """How much each document weighs in each role. Near-copies share the weight of one."""

    examples: np.ndarray
    negatives: np.ndarray  # Given as such, and so chosen for what they are, not by their score.
    yes: np.ndarray
    no: np.ndarray
    unlabeled: np.ndarray
    unread: np.ndarray  # The rows of the corpus that it stands for, if it has no label.
    hints: np.ndarray  # Is it a word that the user gave?
    asked: np.ndarray  # Was it answered because of its score?
    groups: np.ndarray  # Near-copies have the same number.

    @staticmethod
    def of(pool: Pool, groups: np.ndarray, topic: int) -> "Roles":
        labels = pool.block.labels[:, topic]
        blank = labels == Label.UNLABELED
        groups = _without_templates(groups, labels == Label.EXAMPLE, blank)

        def shared(members: np.ndarray) -> np.ndarray:
            return members / np.maximum(_group_sums(groups, members), 1)

        # A near-copy of a labelled document must not train against it.
        unlabeled = shared(_group_sums(groups, ~blank) == 0) / pool.inclusion
        return Roles(
            examples=shared(labels == Label.EXAMPLE),
            negatives=shared(labels == Label.NEGATIVE),
            yes=shared(np.isin(labels, [Label.YES, Label.PICKED])),
            no=shared(np.isin(labels, [Label.NO, Label.PICKED_NO])),
            unlabeled=unlabeled,
            unread=blank * pool.stands_for,
            hints=labels == Label.HINT,
            asked=np.isin(labels, [Label.YES, Label.NO]),
            groups=groups,
        )

    def among(self, rows: np.ndarray) -> "Roles":
        """With no weight for any other document."""
        names = ("examples", "negatives", "yes", "no", "unlabeled")
        return replace(self, **{name: getattr(self, name) * rows for name in names})

    @property
    def positives(self) -> np.ndarray:
        return self.examples + self.yes

    @property
    def copies_of_labelled(self) -> np.ndarray:
        return self.positives + self.negatives + self.no + self.unlabeled == 0

    def shares_beaten(self, scores: np.ndarray) -> np.ndarray:
        """For each document, the share of those that are no positives that it outscores."""
        place = np.unique(scores, return_inverse=True)[1]
        others = np.bincount(place, self.unlabeled + self.no + self.negatives)
        beaten = (others.cumsum() - others / 2) / max(others.sum(), 1e-9)
        return beaten[place]

    def group_best(self, scores: np.ndarray) -> np.ndarray:
        """For each document the highest of its near-copies', as a byline only dilutes a story."""
        best = np.full(self.groups.max() + 1, -np.inf)
        np.maximum.at(best, self.groups, scores)
        return best[self.groups]


def _without_templates(groups: np.ndarray, examples: np.ndarray, blank: np.ndarray) -> np.ndarray:
    """If several examples and several other documents are alike, that is how the topic looks."""
    is_template = (_group_sums(groups, examples) > 1) & (_group_sums(groups, blank) > 1)
    return np.where(is_template, len(groups) + np.arange(len(groups)), groups)


def _group_sums(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each document, the sum over it and its near-copies."""
    return np.bincount(groups, values)[groups]
