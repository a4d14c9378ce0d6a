"""Learn one role by any method, and measure how well that works."""

from dataclasses import dataclass

import numpy as np

from pulib.errors import InputError
from pulib.learn.sentences.auto import ContextScorer, fit_auto
from pulib.learn.sentences.data import FEWEST_DOCUMENTS, Sentences, can_fold, f_measure, folds
from pulib.learn.sentences.paper import ClueScorer, fit_paper
from pulib.settings.sentences import RoleSettings

RoleScorer = ContextScorer | ClueScorer
_FOLDS = 5
# What a fold leaves must be enough to fold again.
FEWEST_TO_VALIDATE = FEWEST_DOCUMENTS + 1


@dataclass(frozen=True)
class Quality:
    precision: float
    recall: float
    f1: float
    auc: float


def fit_role(sentences: Sentences, role: np.ndarray, settings: RoleSettings) -> RoleScorer:
    if not sentences.counts.nnz:
        raise InputError("The sentences hold no words to learn from. Check the text and --pos.")
    if not can_fold(sentences, role):
        raise InputError(
            f"Learning a role takes {FEWEST_DOCUMENTS} different documents that have it, and "
            f"{FEWEST_DOCUMENTS} with a sentence that has not. Label more documents."
        )
    if settings.method == "auto":
        return fit_auto(sentences, role, settings.seed)
    return fit_paper(sentences, role, settings)


def cross_validate(sentences: Sentences, role: np.ndarray, settings: RoleSettings) -> Quality:
    """The quality on documents that had no part in the words, the weights or the threshold."""
    from sklearn.metrics import roc_auc_score  # Slow to import, and executors never need it.

    margins = np.zeros(len(role))
    for held in folds(sentences, role, _FOLDS, settings.seed):
        scorer = fit_role(sentences.take(~held), role[~held], settings)
        margins[held] = scorer.score(sentences.take(held)) - scorer.threshold
    flagged = margins > 0
    found = int(np.sum(flagged & role))
    precision, recall = found / max(int(flagged.sum()), 1), found / int(role.sum())
    return Quality(precision, recall, f_measure(role, flagged), float(roc_auc_score(role, margins)))
