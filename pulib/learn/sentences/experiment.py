"""The paper's experiment: F against N, for each clue set and learner, on little and much data."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean, pstdev
from typing import NamedTuple, get_args

import numpy as np

from pulib.learn.hashing import uniform
from pulib.learn.sentences.auto import fit_auto
from pulib.learn.sentences.clues import WordScores
from pulib.learn.sentences.data import Sentences, can_fold, f_measure
from pulib.learn.sentences.methods import RoleScorer
from pulib.learn.sentences.paper import CLUE_COUNTS, fit_on_clues
from pulib.settings.sentences import ClueSet, ExperimentSettings, Learner


class Condition(NamedTuple):
    learner: str
    clues: str = "all"
    n: int | None = None
    leak: bool = False  # The paper's way: words chosen on all the data, test sentences included.


class Outcome(NamedTuple):
    f1: float
    deviation: float  # Between the draws.
    ratio: float | None  # To the same learner's F on all words.


def draws(
    sentences: Sentences, role: np.ndarray, share: float, settings: ExperimentSettings
) -> list[np.ndarray]:
    """Each draw's training sentences: whole documents, with copies on the same side.

    A draw is left out if it has too little to learn from, or no sentence with the role to test on.
    """
    keys, document = np.unique(sentences.document_keys(), return_inverse=True)
    seeds = range(settings.seed * settings.draws, (settings.seed + 1) * settings.draws)
    size = max(round(share * len(keys)), 1)
    drawn = [uniform(keys, seed).argsort().argsort()[document] < size for seed in seeds]
    return [d for d in drawn if role[~d].any() and can_fold(sentences.take(d), role[d])]


def run_experiment(
    words: Sentences,
    phrases: Sentences,
    role: np.ndarray,
    drawn: list[np.ndarray],
    settings: ExperimentSettings,
) -> dict[Condition, Outcome]:
    """The paper's learners see the sentences as `words`, and `auto` sees them as `phrases`."""
    leaked = WordScores(words, role, settings.cost)
    scores = defaultdict(list)
    for train in drawn:
        test = words.take(~train)
        for condition, scorer in _paper_conditions(
            words.take(train), role[train], leaked, settings
        ):
            scores[condition].append(_f_of(scorer, test, role[~train]))
        auto = fit_auto(phrases.take(train), role[train], settings.seed)
        scores[Condition("auto")].append(_f_of(auto, phrases.take(~train), role[~train]))
    return {
        condition: _outcome(f, scores[Condition(condition.learner)])
        for condition, f in scores.items()
    }


def _paper_conditions(
    train: Sentences, role: np.ndarray, leaked: WordScores, settings: ExperimentSettings
) -> Iterator[tuple[Condition, RoleScorer]]:
    honest = WordScores(train, role, settings.cost)
    for clue_set, n, leak in _selections():
        clues = (leaked if leak else honest).clues(clue_set, n or 0, settings.clue_scope)
        for learner in get_args(Learner):
            scorer = fit_on_clues(train, role, clues, learner, settings)
            yield Condition(learner, clue_set, n, leak), scorer


def _selections() -> Iterator[tuple[ClueSet, int | None, bool]]:
    yield "all", None, False
    for clue_set in get_args(ClueSet)[1:]:
        yield from ((clue_set, n, leak) for n in CLUE_COUNTS for leak in (False, True))


def _f_of(scorer: RoleScorer, test: Sentences, role: np.ndarray) -> float:
    return f_measure(role, scorer.score(test) > scorer.threshold)


def _outcome(scores: list[float], baseline: list[float]) -> Outcome:
    ratio = fmean(scores) / fmean(baseline) if any(baseline) else None
    return Outcome(fmean(scores), pstdev(scores), ratio)
