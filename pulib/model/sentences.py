"""A trained sentence classifier, and how it sees sentences."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from pulib.learn.sentences.auto import ContextScorer
from pulib.learn.sentences.data import Sentences
from pulib.learn.sentences.methods import RoleScorer
from pulib.learn.sentences.paper import ClueScorer
from pulib.model.archive import Archive, flatten
from pulib.settings.sentences import BUILT_IN_MODELS
from pulib.text.phrases import Phrases, is_japanese
from pulib.text.sentences import plain
from pulib.text.spec import TokenizerSpec
from pulib.text.tokenizer import Tokens

BUILT_IN = {name: Path(__file__).with_name("builtin") / name for name in BUILT_IN_MODELS}
_KIND = "sentences"
_JAPANESE_SHARE = 0.3  # Of a document's words. Either language may quote the other.
_LEAST_LANGUAGE_SHARE = 0.02


@dataclass(frozen=True)
class TokenizedSentences:
    """Tokenized sentences. Those of one document are neighbours, in reading order."""

    tokens: Tokens
    documents: np.ndarray  # Rising numbers, from 0.

    @staticmethod
    def of(
        sentences: Iterable[str | None], documents: np.ndarray, tokenizer_spec: TokenizerSpec
    ) -> "TokenizedSentences":
        tokenizer = tokenizer_spec.tokenizer()
        tokens = tokenizer.split(plain(tokenizer.readable(text)) for text in sentences)
        return TokenizedSentences(tokens, documents)

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.tokens.offsets)

    def vocabulary(self, method: str) -> pa.StringArray:
        """`auto` sees phrases, and the paper's methods see words."""
        return Phrases(self.tokens).names() if method == "auto" else self.tokens.terms

    def encode(self, method: str, vocabulary: pa.StringArray) -> Sentences:
        terms = Phrases(self.tokens) if method == "auto" else self.tokens.count()
        return Sentences(terms.encode(vocabulary), self.lengths, self.documents)

    def languages(self) -> np.ndarray:
        """For each sentence, whether its document is "Japanese" or "other"."""
        running = np.append(0, np.cumsum(is_japanese(self.tokens.terms)[self.tokens.codes]))
        japanese = np.bincount(self.documents, np.diff(running[self.tokens.offsets]))
        words = np.bincount(self.documents, self.lengths)
        return np.where(japanese > _JAPANESE_SHARE * words, "Japanese", "other")[self.documents]

    def main_languages(self) -> list[str]:
        names, words = np.unique(self.languages().repeat(self.lengths), return_counts=True)
        return names[words >= _LEAST_LANGUAGE_SHARE * words.sum()].tolist()


@dataclass(frozen=True)
class SentenceModel:
    method: str
    tokenizer_spec: TokenizerSpec
    vocabulary: pa.StringArray
    languages: list[str]  # That it learned from.
    roles: dict[str, RoleScorer]

    def encode(self, tokenized: TokenizedSentences) -> Sentences:
        return tokenized.encode(self.method, self.vocabulary)

    def save(self, folder: Path) -> None:
        arrays: dict[str, np.ndarray] = {}
        for number, scorer in enumerate(self.roles.values()):
            arrays |= flatten(scorer, str(number))
        facts = {
            "method": self.method,
            "tokenizer": self.tokenizer_spec.to_json(),
            "languages": self.languages,
            "roles": list(self.roles),
        }
        Archive(_KIND, facts, arrays, self.vocabulary).save(folder)

    @staticmethod
    def load(folder: Path, name: str) -> "SentenceModel":
        archive = Archive.load(folder, _KIND, name)
        facts = archive.facts
        scorer: type[RoleScorer] = ContextScorer if facts["method"] == "auto" else ClueScorer
        return SentenceModel(
            facts["method"],
            TokenizerSpec.from_json(facts["tokenizer"]),
            archive.vocabulary,
            facts["languages"],
            {role: archive.rebuild(scorer, str(n)) for n, role in enumerate(facts["roles"])},
        )


def score_role(scorer: RoleScorer, sentences: Sentences) -> np.ndarray:
    """A sentence with no word has no role, whatever its place: its score is NaN."""
    return np.where(sentences.lengths > 0, scorer.score(sentences), np.nan)
