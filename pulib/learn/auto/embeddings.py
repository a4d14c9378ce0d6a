"""How much the embeddings count for one topic: as much as they prove to know of it by themselves.

They do not compete with the words for it. Examples that were found by a word would always favour
the words, and it is just there that embeddings add most.
"""

from dataclasses import replace

import numpy as np

from pulib.learn.auto.gate import held_out_auc
from pulib.learn.auto.ranking import FEWEST_EXAMPLES, Ranker
from pulib.learn.auto.roles import Roles
from pulib.learn.auto.space import Features

FULL_LENGTH = 1.0  # Beside term vectors of length 1.
_USELESS_AUC, _USEFUL_AUC = 0.7, 0.9
# Before any label, go by the share of their variance that the themes explain. That of noise is 0.
_EXPLAINED, _EXPECTED_AUC = (0.0, 0.15), (0.5, 0.95)
_EXPECTATION_WEIGHT = 5  # Labels.


def embedding_weight(
    features: Features,
    filled: np.ndarray,
    explained: float | None,
    roles: Roles,
    shuffle: np.ndarray,
) -> float:
    """From 0 to 1. `filled` says which documents have an embedding, and only those are asked."""
    if explained is None:
        return 0
    auc, roles = np.interp(explained, _EXPLAINED, _EXPECTED_AUC), roles.among(filled)
    if (positives := roles.positives.sum()) >= FEWEST_EXAMPLES:
        alone = replace(features, terms=features.terms[:, :0], themes=features.themes[:, :0])
        ranker = Ranker(roles, None, shuffle)
        measured = held_out_auc(ranker.held_out(ranker.first_round(alone)), roles)
        auc = np.average([auc, measured], weights=[_EXPECTATION_WEIGHT, positives])
    return float(np.interp(auc, (_USELESS_AUC, _USEFUL_AUC), (0, 1)))
