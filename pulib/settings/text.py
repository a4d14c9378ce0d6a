"""How text becomes terms."""

from typing import Literal

from pydantic import Field

from pulib.settings.base import Settings, Strings


class TokenizerSettings(Settings):
    """All that decides a text's terms. Models and token stores record it."""

    form: Literal["surface", "base"] = "surface"
    """Count Japanese words as written, or by their base form."""

    pos: Strings = ()
    """Keep only this Japanese part of speech, such as 名詞 or 名詞-固有名詞. Default: all."""

    ignore: Strings = ()
    """A word or phrase to leave out."""

    dictionary: str = "ipadic"
    """MeCab's dictionary: ipadic, unidic-lite, or a folder that every executor has."""

    user_words: Strings = ()
    """A word that MeCab must keep whole."""


class VocabularySettings(Settings):
    max_terms: int = Field(262_144, ge=1)
    """The model keeps the examples' terms and the most frequent others, up to this many."""
