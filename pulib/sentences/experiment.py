"""The divisions of the documents on which `sentences evaluate` can run."""

import numpy as np

from pulib.errors import InputError, Warn
from pulib.learn.sentences.data import Sentences
from pulib.learn.sentences.experiment import draws
from pulib.settings.sentence_commands import SentenceEvaluateSettings


def usable_draws(
    words: Sentences, role: np.ndarray, share: float, settings: SentenceEvaluateSettings, warn: Warn
) -> list[np.ndarray]:
    drawn = draws(words, role, share, settings)
    said = (
        f"With --train-share {share}, {settings.draws - len(drawn)} of {settings.draws} draws "
        f"leave too few documents with {settings.role!r} to learn from or to test on"
    )
    if not drawn:
        raise InputError(f"{said}. Label more documents, or give another share.")
    if len(drawn) < settings.draws:
        warn(f"{said}, and are left out.")
    return drawn
