"""Segment normalised Japanese text with MeCab."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from pulib.errors import InputError
from pulib.settings.text import TokenizerSettings
from pulib.text.dictionary import Dictionary
from pulib.text.normalize import normalize

# MeCab gives up on very long input, and is quadratic in a run of one kind of character.
_CHUNK_LENGTH = 2000
_CHUNK = re.compile(rf".{{1,{_CHUNK_LENGTH}}}\Z|.{{1,{_CHUNK_LENGTH}}}[。 ]|.{{{_CHUNK_LENGTH}}}")


class Segmenter:
    """Writes each word followed by a space; with `pos` set, as "名詞-一般-<tab>word"."""

    def __init__(self, settings: TokenizerSettings) -> None:
        dictionary = Dictionary(settings.dictionary)
        for tag in settings.pos:
            dictionary.check_part_of_speech(tag)
        options = _output_options(settings, dictionary.base_form_field)
        # A word with a space in it could never come out as one term.
        words = {part for word in settings.user_words for part in normalize(word).split()}
        with TemporaryDirectory(prefix="pulib-") as folder:
            if words:
                options += ["-u", str(dictionary.compile(sorted(words), Path(folder)))]
            self._tagger = dictionary.tagger(*options)

    def __call__(self, text: str) -> str:
        if len(text) <= _CHUNK_LENGTH:
            return self._parse(text)
        return "".join(map(self._parse, _CHUNK.findall(text)))

    def _parse(self, chunk: str) -> str:
        words: str | None = self._tagger.parse(chunk)
        if words is None:
            raise InputError(f"MeCab failed on {chunk[:40]!r}: {self._tagger.what()}")
        return words.removesuffix("\n")


def _output_options(settings: TokenizerSettings, base_form_field: int) -> list[str]:
    if settings.form == "surface" and not settings.pos:
        return ["-O", "wakati"]
    tag = r"%f[0]-%f[1]-\t" if settings.pos else ""
    word = f"%f[{base_form_field}]" if settings.form == "base" else "%m"
    # An unknown word has no base form, and would come out empty.
    return ["-F", rf"{tag}{word}\s", "-U", rf"{tag}%m\s"]
