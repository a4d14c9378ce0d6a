"""Find MeCab's system dictionary, identify it, and compile user dictionaries for it."""

import csv
import hashlib
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pathlib import Path

import MeCab

from pulib.errors import InputError

_PACKAGES = {"ipadic": "ipadic", "unidic-lite": "unidic_lite"}
_UNIDIC_FIELDS = 13
_PROPER_NOUN = "日本"
_USER_WORD_COST = 100  # Far under any real entry, yet a longer dictionary word can still win.
_COMPILE = "import sys; from fugashi.fugashi import build_dictionary; build_dictionary(sys.argv[1])"


class Dictionary:
    """A compiled UTF-8 system dictionary, given by name or by folder."""

    def __init__(self, name: str) -> None:
        self.folder = _locate(name)
        try:
            probe = self.tagger("-F", r"%phl\t%phr\t%H\n", "-U", r"%phl\t%phr\t%H\n")
        except RuntimeError:
            raise InputError(
                f"MeCab cannot load the dictionary {name}. Give --dictionary a compiled one."
            ) from None
        charset = probe.dictionary_info().charset
        if charset.lower().replace("-", "") != "utf8":
            raise InputError(f"The dictionary {name} is in {charset}. Compile it as UTF-8.")
        *self._noun_ids, features = probe.parse(_PROPER_NOUN).split("\n")[0].split("\t")
        self._noun_features = next(csv.reader([features]))
        # UniDic's lemma is often a reading (東京 gives トウキョウ), so take its written base form.
        self.base_form_field = 10 if len(self._noun_features) >= _UNIDIC_FIELDS else 6

    def tagger(self, *options: str) -> MeCab.Tagger:
        """A tagger that no mecabrc, and no output format in the dictionary, can change."""
        fixed = ["-r", os.devnull, "-d", str(self.folder), "-O", "", "-E", ""]
        return MeCab.Tagger(shlex.join([*fixed, *options]))

    def check_part_of_speech(self, tag: str) -> None:
        """A tag that no word has would silently drop every Japanese word."""
        features = f"\0{tag.replace('-', ',')},".encode()
        if tag.count("-") > 1 or features not in (self.folder / "sys.dic").read_bytes():
            raise InputError(
                f"The dictionary has no part of speech {tag!r}. "
                "Give --pos one or two levels of a tag, such as 名詞, 動詞 or 名詞-固有名詞."
            )

    def compile(self, words: Sequence[str], folder: Path) -> Path:
        """Build a user dictionary in `folder`, in which each word is a proper noun."""
        (folder / "system").symlink_to(self.folder)
        with (folder / "words.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(map(self._entry, words))
        # The compiler ends its process on an error, and splits its arguments at spaces.
        arguments = "index -d system -u words.dic -f utf8 -t utf8 words.csv"
        command = [sys.executable, "-c", _COMPILE, arguments]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode:
            raise InputError(f"MeCab cannot compile the user dictionary: {done.stderr.strip()}")
        return folder / "words.dic"

    def _entry(self, word: str) -> list[str | int]:
        features = [word if field == _PROPER_NOUN else field for field in self._noun_features]
        return [word, *self._noun_ids, _USER_WORD_COST, *features]


@cache
def identity(name: str) -> str:
    """A digest of the dictionary's entries, the same wherever it is installed."""
    with (_locate(name) / "sys.dic").open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _locate(name: str) -> Path:
    if name in _PACKAGES:
        try:
            return Path(import_module(_PACKAGES[name]).DICDIR)
        except ImportError:
            raise InputError(f"{name} is not installed. Run: pip install {name}") from None
    if not Path(name, "sys.dic").is_file():
        raise InputError(
            f"The dictionary {name} has no sys.dic. "
            "Give --dictionary ipadic, unidic-lite, or the folder of a compiled MeCab dictionary."
        )
    return Path(name).resolve()
