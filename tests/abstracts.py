"""Made-up abstracts whose roles are known."""

import numpy as np

from pulib.model.sentences import TokenizedSentences
from pulib.settings.text import TokenizerSettings
from pulib.text.spec import TokenizerSpec

_PATTERNS = {
    "background": ["The {} of {} is widely used.", "Interest in {} and {} has grown."],
    "problem": ["However, {} suffers from {}.", "Unfortunately {} is hard with {}."],
    "method": ["We propose {} for {}.", "This paper presents {} on {}."],
    "result": ["Experiments show that {} beats {}.", "Our {} improves {}."],
}
_NOUNS = [start + end for start in ("ba", "ko", "mi", "tu", "zo") for end in "dfglmnpr"]


def abstracts(count, seed=0):
    """Rows of doc_id, position, text and labels. A quarter of the abstracts state no problem."""
    random = np.random.default_rng(seed)
    rows = []
    for document in range(count):
        roles = ["background"] * random.integers(3) + ["problem"] * (document % 4 > 0)
        for position, role in enumerate([*roles, "method", "result"]):
            text = random.choice(_PATTERNS[role]).format(*random.choice(_NOUNS, 2))
            rows.append({"doc_id": document, "position": position, "text": text, "labels": [role]})
    return rows


def columns(rows):
    """The texts, which of them state a problem, and their documents."""
    role = np.array(["problem" in row["labels"] for row in rows])
    return [row["text"] for row in rows], role, np.array([row["doc_id"] for row in rows])


def encoded(texts, documents, method):
    """The sentences as a method sees them, and the name of each column."""
    tokenized = TokenizedSentences.of(
        texts, np.asarray(documents), TokenizerSpec.of(TokenizerSettings())
    )
    vocabulary = tokenized.vocabulary(method)
    return tokenized.encode(method, vocabulary), np.array(vocabulary.to_pylist())
