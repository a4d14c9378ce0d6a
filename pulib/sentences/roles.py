"""Leave out the roles that cannot be learned."""

import numpy as np

from pulib.errors import InputError, PulibError, QualityGateError, Warn
from pulib.learn.sentences.data import Sentences, can_fold
from pulib.learn.sentences.methods import FEWEST_TO_VALIDATE, Quality

RoleMasks = dict[str, np.ndarray]  # Which sentences have each role.
Unfit = tuple[list[str], PulibError]  # Some roles, and what is wrong with them.
_LEAST_AUC = 0.6


def too_rare(sentences: Sentences, roles: RoleMasks) -> Unfit:
    rare = [name for name in roles if not can_fold(sentences, roles[name], FEWEST_TO_VALIDATE)]
    return rare, InputError(
        f"Cannot learn {', '.join(rare)}. A role takes {FEWEST_TO_VALIDATE} different documents "
        f"that have it, and {FEWEST_TO_VALIDATE} with a sentence that has not. "
        "Label more documents."
    )


def unlearnable(quality: dict[str, Quality]) -> Unfit:
    random = [name for name in quality if quality[name].auc < _LEAST_AUC]
    return random, QualityGateError(
        f"Cannot learn {', '.join(random)}. Held-out sentences rank little better than by chance "
        f"(AUC under {_LEAST_AUC}). Check the labels, or label more documents."
    )


def without_unfit(unfit: Unfit, roles: RoleMasks, asked_for: bool, warn: Warn) -> RoleMasks:
    """Go on without the unfit roles, unless they are all there is or were asked for by name."""
    names, error = unfit
    if names and (asked_for or len(names) == len(roles)):
        raise error
    if names:
        warn(str(error))
    return {name: role for name, role in roles.items() if name not in names}
