"""What each document of the sample is to one topic."""

from dataclasses import dataclass

import numpy as np

from pulib.errors import InputError
from pulib.learn.block import Block, Label

FEWEST_EXAMPLES = 5


class TooFewExamplesError(InputError):
    """Its arguments are the topic's number, and how many examples it has."""

    def __str__(self) -> str:
        return (
            f"Too few distinct examples: {self.args[1]}, not counting copies and near-copies. "
            f"Give at least {FEWEST_EXAMPLES}, and 30 if you can."
        )


@dataclass(frozen=True)
class Roles:
    """Masks over the sample."""

    examples: np.ndarray  # The positives that are taken to be a random draw of the topic.
    positive: np.ndarray
    negative: np.ndarray
    unlabeled: np.ndarray

    @staticmethod
    def of(block: Block, topic: int) -> "Roles":
        labels = block.labels[:, topic]
        positive, unlabeled = labels > Label.UNLABELED, labels == Label.UNLABELED
        examples = labels == Label.EXAMPLE
        if examples.sum() < FEWEST_EXAMPLES:
            examples = positive
        if (distinct := examples.sum()) < FEWEST_EXAMPLES:
            raise TooFewExamplesError(topic, distinct)
        return Roles(examples, positive, labels < Label.UNLABELED, unlabeled)
