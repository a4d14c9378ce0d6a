"""Find the rest of a topic in a large corpus from a few examples."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pulib.estimators.classifier import PUClassifier
    from pulib.estimators.collection import Collection
    from pulib.estimators.search import Search
    from pulib.estimators.sentences import SentenceClassifier
    from pulib.estimators.vectorizer import TextVectorizer

__version__ = "0.2.0"
__all__ = ["Collection", "PUClassifier", "Search", "SentenceClassifier", "TextVectorizer"]

# Every Spark worker imports this package, and none of them should wait for scikit-learn.
_MODULES = {
    "Collection": "collection",
    "PUClassifier": "classifier",
    "Search": "search",
    "SentenceClassifier": "sentences",
    "TextVectorizer": "vectorizer",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'pulib' has no attribute {name!r}")
    return getattr(import_module(f"pulib.estimators.{_MODULES[name]}"), name)
