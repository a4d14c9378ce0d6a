"""Words that a user gives, with or without examples, to guide the ranking."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pulib.errors import InputError
from pulib.learn.block import Label
from pulib.model.examples import ONLY_TOPIC, LabelledRow, topics_of
from pulib.text.japanese import SEGMENTED
from pulib.text.spec import TokenizerSpec

_JAPANESE = re.compile(f"[{SEGMENTED}]")


def word_rows(words: Sequence[str], others: list[LabelledRow]) -> list[LabelledRow]:
    """The words as hints, for the one topic that the `others` have."""
    if not words:
        return []
    topics = topics_of([row for row in others if row.label == Label.EXAMPLE]) or [ONLY_TOPIC]
    if len(topics) > 1:
        raise InputError(
            f"Words guide one topic, and the examples name {len(topics)}. Run each topic by itself."
        )
    if not all(isinstance(word, str) and any(map(str.isalnum, word)) for word in words):
        raise InputError("A word is empty: it needs a letter or a digit.")
    return [LabelledRow(word, word, topics[0], Label.HINT) for word in words]


def cut_words(words: Sequence[str], spec: TokenizerSpec) -> tuple[str, ...]:
    """Those that MeCab would cut: 婚活 would be 婚 and 活."""
    parts = sorted({part for word in words for part in word.split() if _JAPANESE.search(part)})
    pieces = spec.tokenizer().split(parts).to_lists() if parts else []
    return tuple(part for part, terms in zip(parts, pieces, strict=True) if len(terms) > 1)


def keeping_whole(words: tuple[str, ...], spec: TokenizerSpec) -> TokenizerSpec:
    settings = spec.settings.model_copy(update={"user_words": spec.settings.user_words + words})
    return replace(spec, settings=settings)
