"""How much the embeddings count for one topic: in full if they know it as well as the themes do.

The themes stand in for the words, as they rank about as well and are far quicker to fit.
"""

from dataclasses import replace

import numpy as np

from pulib.learn.auto.ranking import FEWEST_EXAMPLES, Ranker
from pulib.learn.auto.roles import Roles
from pulib.learn.auto.space import Features

FULL_LENGTH = 0.6  # Beside term vectors of length 1.
_TOP = 0.01  # A share of the corpus. Within it, one rank is about as good as another.
# The lag is how much deeper the embeddings rank the positives than the themes do.
_HARMLESS_LAG, _USELESS_LAG = 0.15, 0.4
# Before any label, go by the share of their variance that the themes explain. That of noise is 0.
_EXPLAINED, _EXPECTED_LAG = (0.0, 0.15), (1.0, 0.0)
_EXPECTATION_WEIGHT = 5  # Positives.
# A keyword can be hidden from an example's words, but its embedding still narrows the topic.
_KEYWORD_LAG = 0.5


def embedding_weight(
    features: Features,
    filled: np.ndarray,
    explained: float | None,
    roles: Roles,
    narrowness: float,
    shuffle: np.ndarray,
) -> float:
    """From 0 to 1. `filled` says which documents have an embedding, and only those are asked."""
    if explained is None:
        return 0
    lag, roles = np.interp(explained, _EXPLAINED, _EXPECTED_LAG), roles.among(filled)
    if (positives := roles.positives.sum()) >= FEWEST_EXAMPLES:
        both = replace(features, terms=features.terms[:, :0])
        rivals = replace(both, themes=both.themes[:, :0]), both.with_embeddings_at(0)
        by_embeddings, by_themes = (_depth(each, roles, shuffle) for each in rivals)
        lag = np.average([lag, by_embeddings - by_themes], weights=[_EXPECTATION_WEIGHT, positives])
    return float(np.interp(lag + _KEYWORD_LAG * narrowness, (_HARMLESS_LAG, _USELESS_LAG), (1, 0)))


def _depth(features: Features, roles: Roles, shuffle: np.ndarray) -> float:
    """The mean logarithm of the share of the corpus that outscores a held-out positive."""
    ranker = Ranker(roles, None, shuffle)
    above = 1 - roles.shares_beaten(ranker.held_out(ranker.first_round(features)))
    return float(np.average(np.log(above + _TOP), weights=roles.positives))
