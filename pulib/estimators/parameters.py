"""The commands' settings, by their names in Python."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pulib.errors import InputError
from pulib.settings.base import flag
from pulib.settings.learning import MethodSettings
from pulib.settings.sentences import RoleSettings
from pulib.settings.text import TokenizerSettings, VocabularySettings

_GROUPS = (MethodSettings, RoleSettings, TokenizerSettings, VocabularySettings)
_PARAMETERS = {flag(name)[2:]: name for group in _GROUPS for name in group.model_fields}
_PARAMETERS |= {"text-column": "text_column", "positive-ids": "examples="}
_OPTION = re.compile(r"(?:(?<!\S)--|(?<=Did you mean '))([a-z-]+)")


@contextmanager
def naming_parameters(seed: str = "seed") -> Iterator[None]:
    """Make errors name a parameter where they name a command's option."""
    names = _PARAMETERS | {"seed": seed}
    try:
        yield
    except InputError as error:
        error.args = (_OPTION.sub(lambda found: names.get(found[1], found[0]), str(error)),)
        raise
