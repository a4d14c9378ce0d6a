"""The methods by name."""

from collections.abc import Callable

from pulib.errors import InputError
from pulib.learn.auto import AutoLearner
from pulib.learn.block import Block
from pulib.learn.corpus import Corpus
from pulib.learn.fit import Fit
from pulib.learn.hard_soft import hard, hard_soft, mixture, soft
from pulib.learn.pebl import pebl
from pulib.settings.learning import MethodSettings, PaperSettings

PAPER_METHODS: dict[str, Callable[[Corpus, PaperSettings], Fit]] = {
    "pebl": pebl,
    "hard": hard,
    "soft": soft,
    "hard-soft": hard_soft,
    "mixture": mixture,
}


def learn(corpus: Corpus, settings: MethodSettings, answers: Block | None = None) -> Fit:
    """`auto` takes `answers` apart from the corpus. The others find them among its labels."""
    if not corpus.unlabeled_count:
        raise InputError("There are no unlabeled documents, other than copies of the examples.")
    if settings.method in PAPER_METHODS:
        return PAPER_METHODS[settings.method](corpus, settings)
    return AutoLearner(corpus, settings.seed).fit(answers)
