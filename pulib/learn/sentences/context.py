"""What a sentence's place and neighbours say about it."""

import numpy as np

from pulib.learn.sentences.data import Sentences

_USUAL_LENGTH = 25


def context_of(own: np.ndarray, sequel: np.ndarray, sentences: Sentences) -> np.ndarray:
    """Sentences by pieces of evidence, each on a scale near 1. A missing neighbour scores 0.

    `own` scores each sentence for having the role, and `sequel` for following one that has.
    """
    first, last = sentences.first, np.roll(sentences.first, -1)
    document = np.cumsum(first) - 1
    position = np.arange(len(first)) - np.flatnonzero(first)[document]
    progress = (position + 0.5) / np.bincount(document)[document]
    return np.column_stack(
        [
            own,
            of_previous(own, first),
            _of_next(own, last),
            _of_next(sequel, last),  # "To address this, …"
            of_previous(_lowest_so_far(own, document), first),  # Few problems follow "we propose".
            2 * first,
            2 * (position == 1),
            2 * last,
            4 * (progress - 0.5),
            2 * np.log((sentences.lengths + 1) / _USUAL_LENGTH),
        ]
    )


def is_alone(sentences: Sentences) -> np.ndarray:
    return sentences.first & np.roll(sentences.first, -1)


def of_previous(values: np.ndarray, first: np.ndarray) -> np.ndarray:
    return np.roll(values, 1) * ~first


def _of_next(values: np.ndarray, last: np.ndarray) -> np.ndarray:
    return np.roll(values, -1) * ~last


def _lowest_so_far(values: np.ndarray, document: np.ndarray) -> np.ndarray:
    """A running minimum that starts afresh with each document."""
    # Complex numbers compare by their real part first, and that falls with each document.
    return np.minimum.accumulate(-document + 1j * values).imag
