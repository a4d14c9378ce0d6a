"""What each document of the sample is to one topic."""

from dataclasses import dataclass

import numpy as np

from pulib.errors import InputError
from pulib.learn.block import Label

FEWEST_EXAMPLES = 5


@dataclass(frozen=True)
class Roles:
    """Masks over the sample."""

    examples: np.ndarray  # The positives that are taken to be a random draw of the topic.
    positive: np.ndarray
    negative: np.ndarray
    unlabeled: np.ndarray

    @staticmethod
    def of(labels: np.ndarray) -> "Roles":
        positive, unlabeled = labels > Label.UNLABELED, labels == Label.UNLABELED
        examples = labels == Label.EXAMPLE
        if examples.sum() < FEWEST_EXAMPLES:
            examples = positive
        if (distinct := examples.sum()) < FEWEST_EXAMPLES:
            raise InputError(
                f"Too few distinct examples: {distinct}, not counting copies and near-copies. "
                f"Give at least {FEWEST_EXAMPLES}, and 30 if you can."
            )
        return Roles(examples, positive, labels == Label.NEGATIVE, unlabeled)
