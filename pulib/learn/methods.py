"""The methods by name."""

from collections.abc import Callable

from pulib.learn.corpus import Corpus
from pulib.learn.fit import Fit
from pulib.settings.learning import MethodSettings, PaperSettings

METHODS: dict[str, Callable[[Corpus, PaperSettings], Fit]] = {}


def learn(corpus: Corpus, settings: MethodSettings) -> Fit:
    return METHODS[settings.method](corpus, settings)
