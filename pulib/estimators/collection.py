"""Documents in memory, tokenized once and ready for any number of searches."""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from pulib.errors import InputError
from pulib.estimators.frame import Frame
from pulib.estimators.parameters import naming_parameters
from pulib.estimators.search import Search
from pulib.estimators.vectorizer import text_list
from pulib.learn.block import Label
from pulib.model.embedded import Embedded, with_embeddings
from pulib.model.examples import ONLY_TOPIC, LabelledRow
from pulib.model.identity import Identities
from pulib.model.in_memory import MemoryTrainer
from pulib.model.labelling import Found, label_texts, sample_of
from pulib.model.training import refuse_too_few
from pulib.model.words import cut_words, keeping_whole, word_rows
from pulib.settings.base import as_tuple
from pulib.settings.learning import SeedSettings
from pulib.settings.text import TokenizerSettings, VocabularySettings
from pulib.text.documents import Documents
from pulib.text.parallel import count_on_every_core
from pulib.text.spec import TokenizerSpec
from pulib.text.vocabulary import TermCounts


class _Parameters(TokenizerSettings, VocabularySettings):
    pass


class Collection:
    """A pandas or Arrow table of documents. No JVM is started.

    `text_column` is a name, or several to join. The ids are `id_column`, or else the column `id`,
    or else the index. `embedding_column` holds a vector for each document, to use beside its
    words. The other parameters are `TextVectorizer`'s.
    """

    @naming_parameters()
    def __init__(
        self,
        frame: Any,
        text_column: str | Sequence[str] = "text",
        id_column: str | None = None,
        embedding_column: str | None = None,
        **parameters: Any,
    ) -> None:
        settings = _Parameters.parse(parameters)
        self._max_terms = settings.max_terms
        self._spec = TokenizerSpec.of(TokenizerSettings.of(settings))
        self._frame = Frame(frame, text_column, id_column)
        self._embedding_column = embedding_column
        embeddings = self._frame.embeddings(embedding_column)
        counted = count_on_every_core(self._frame.texts(), self._spec)
        self._corpus = Identities(replace(counted, embeddings=embeddings))

    def __len__(self) -> int:
        return len(self._corpus.digests)

    @naming_parameters()
    def search(
        self,
        examples: Iterable[Any] = (),
        *,
        texts: Iterable[str] = (),
        words: Iterable[str] = (),
        negatives: Iterable[Any] = (),
        seed: int = 0,
    ) -> Search:
        """Find a topic. `examples` and `negatives` are ids, and `texts` are examples from anywhere.

        `words` are likely to be in the topic's documents. They only guide the ranking.
        """
        seed, words = SeedSettings.parse({"seed": seed}).seed, as_tuple(words)
        hints = word_rows(list(words), [])
        spec, corpus = self._keeping_whole([row.id for row in hints])
        found = [
            self._found(corpus, examples, Label.EXAMPLE),
            self._found(corpus, negatives, Label.NEGATIVE),
        ]
        rows = [LabelledRow(repr(t)[:30], t, ONLY_TOPIC, Label.EXAMPLE) for t in text_list(texts)]
        if not (rows or hints or found[0].rows):
            raise InputError("There is nothing to search from. Give examples=, texts= or words=.")
        sample = partial(sample_of, corpus.counted)
        known = label_texts(rows + hints, spec.tokenizer(), sample, warnings.warn, found)
        refuse_too_few(known, "auto")
        if column := self._embedding_column:
            known = with_embeddings(known, Embedded.among(known.keys, corpus), column)
        trainer = MemoryTrainer(corpus, known, spec, column, self._max_terms, seed)
        return Search(self._frame, trainer, seed)

    def _keeping_whole(self, words: list[str]) -> tuple[TokenizerSpec, Identities]:
        """Only the documents that hold a word that MeCab cut are tokenized again."""
        if not (cut := cut_words(words, self._spec)):
            return self._spec, self._corpus
        spec, texts = keeping_whole(cut, self._spec), self._frame.texts()
        tokenizer = spec.tokenizer()
        wanted = re.compile("|".join(re.escape(tokenizer.searchable(word)) for word in cut))
        rows = [row for row, text in enumerate(texts) if wanted.search(tokenizer.searchable(text))]
        places = np.arange(len(texts))
        places[rows] = len(texts) + np.arange(len(rows))
        again = tokenizer.count([texts[row] for row in rows])
        counted = TermCounts.stack([self._corpus.counted, again]).take(places)
        return spec, Identities(replace(counted, embeddings=self._corpus.counted.embeddings))

    def _found(self, corpus: Identities, ids: Iterable[Any], label: Label) -> Found:
        places = self._frame.rows_of(ids, corpus.digests)
        rows = [LabelledRow(str(id_), None, ONLY_TOPIC, label) for id_ in self._frame.ids[places]]
        table = pa.table({"id": pa.array([row.id for row in rows], pa.string())})
        return Found(rows, Documents(table, corpus.counted.take(places).without_unused_terms()))
