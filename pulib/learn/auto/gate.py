"""The quality gate: can the examples be told from the corpus at all?"""

import numpy as np

from pulib.learn.auto.roles import Roles

_NEEDED_AUC = (0.6, 0.9)  # With very many examples, and with very few.
_STANDARD_ERRORS = 2.6  # By which the AUC must beat chance.
_RANDOM_SETS, _LARGEST_SET = 1000, 50


def refusal(scores: np.ndarray, themes: np.ndarray, roles: Roles, seed: int) -> str | None:
    """Held-out examples must outscore the corpus by more than chance would.

    If the topic is much of the corpus they cannot, so then it is enough that they stand together.
    """
    examples = round(roles.positives.sum())
    auc = np.average(roles.shares_beaten(scores), weights=roles.positives)
    # Twice the variance of independent ranks, as two examples that are alike lift each other.
    needed = np.clip(0.5 + _STANDARD_ERRORS / np.sqrt(6 * examples), *_NEEDED_AUC)
    if auc >= needed or (auc >= min(_NEEDED_AUC) and _stand_together(themes, roles, seed)):
        return None
    return (
        f"The {examples} examples cannot be told from the rest of the corpus (cross-validated "
        f"AUC {auc:.2f}, where {needed:.2f} is needed), so nothing is flagged. "
        "Give more examples, or examples that have more in common."
    )


def _stand_together(themes: np.ndarray, roles: Roles, seed: int) -> bool:
    """Is their mean further from the corpus's than that of every random set of their size?"""
    if not roles.unlabeled.any():
        return False
    shares, rows = roles.unlabeled / roles.unlabeled.sum(), np.flatnonzero(roles.positives)
    rows = rows[np.unique(roles.groups[rows], return_index=True)[1]][:_LARGEST_SET]
    random = np.random.default_rng(seed).choice(len(shares), (_RANDOM_SETS, len(rows)), p=shares)
    means = themes[np.vstack([rows, random])].mean(axis=1)
    distances = np.linalg.norm(means - shares @ themes, axis=1)
    return bool(distances[0] > distances[1:].max())
