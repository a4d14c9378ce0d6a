"""The methods by name."""

from collections.abc import Callable

from pulib.errors import InputError
from pulib.learn.auto import auto
from pulib.learn.corpus import Corpus
from pulib.learn.fit import Fit
from pulib.learn.hard_soft import hard, hard_soft, mixture, soft
from pulib.learn.pebl import pebl
from pulib.settings.learning import MethodSettings, PaperSettings

METHODS: dict[str, Callable[[Corpus, PaperSettings], Fit]] = {
    "auto": auto,
    "pebl": pebl,
    "hard": hard,
    "soft": soft,
    "hard-soft": hard_soft,
    "mixture": mixture,
}


def learn(corpus: Corpus, settings: MethodSettings) -> Fit:
    if not corpus.unlabeled_count:
        raise InputError("There are no unlabeled documents, other than copies of the examples.")
    return METHODS[settings.method](corpus, settings)
