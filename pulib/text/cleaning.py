"""The steps that a tokenizer may take besides cutting words. Format 1 has none of them.

Models and token stores name the steps that made their terms. So a released step never changes:
a better one gets a new name.
"""

from enum import StrEnum


class Step(StrEnum):
    MARKUP = "markup"
    TYPESETTING = "typesetting"
    PLACEHOLDERS = "placeholders"
    IGNORED_PHRASES = "ignored-phrases"
    SENTENCE_ENDS = "sentence-ends"


Cleaning = frozenset[Step]
ALL_STEPS: Cleaning = frozenset(Step)
