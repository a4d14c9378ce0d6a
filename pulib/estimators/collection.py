"""Documents in memory, tokenized once and ready for any number of searches."""

import warnings
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import pyarrow as pa

from pulib.errors import InputError
from pulib.estimators.frame import Frame
from pulib.estimators.search import Search
from pulib.estimators.vectorizer import text_list
from pulib.learn.block import Label
from pulib.model.examples import ONLY_TOPIC, Examples, LabelledRow
from pulib.model.identity import Identities
from pulib.model.in_memory import MemoryTrainer
from pulib.model.labelling import Found, label_texts, sample_of
from pulib.model.training import refuse_too_few
from pulib.settings.learning import SeedSettings
from pulib.settings.text import TokenizerSettings, VocabularySettings
from pulib.text.documents import Documents
from pulib.text.spec import TokenizerSpec


class _Parameters(TokenizerSettings, VocabularySettings):
    pass


class Collection:
    """A pandas or Arrow table of documents. No JVM is started.

    `text_column` is a name, or several to join. The ids are `id_column`, or else the column `id`,
    or else the index. The other parameters are `TextVectorizer`'s.
    """

    def __init__(
        self,
        frame: Any,
        text_column: str | Sequence[str] = "text",
        id_column: str | None = None,
        **parameters: Any,
    ) -> None:
        settings = _Parameters.parse(parameters)
        self._max_terms = settings.max_terms
        self._spec = TokenizerSpec.of(TokenizerSettings.of(settings))
        self._frame = Frame(frame, text_column, id_column)
        self._corpus = Identities(self._spec.tokenizer().count(self._frame.texts()))

    def __len__(self) -> int:
        return len(self._corpus.digests)

    def search(
        self,
        examples: Iterable[Any] = (),
        *,
        texts: Iterable[str] = (),
        negatives: Iterable[Any] = (),
        seed: int = 0,
    ) -> Search:
        """Find a topic from `examples`, which are ids, and `texts`, which need not be here."""
        seed = SeedSettings.parse({"seed": seed}).seed
        known = self._labelled(examples, text_list(texts), negatives)
        refuse_too_few(known)
        trainer = MemoryTrainer(self._corpus, known, self._spec, self._max_terms, seed)
        return Search(self._frame, trainer, seed)

    def _labelled(
        self, examples: Iterable[Any], texts: list[str | None], negatives: Iterable[Any]
    ) -> Examples:
        found = [self._found(examples, Label.EXAMPLE), self._found(negatives, Label.NEGATIVE)]
        rows = [LabelledRow(repr(text)[:30], text, ONLY_TOPIC, Label.EXAMPLE) for text in texts]
        if not (rows or found[0].rows):
            raise InputError("There are no examples. Give examples= or texts=.")
        sample = partial(sample_of, self._corpus.counted)
        return label_texts(rows, self._spec.tokenizer(), sample, warnings.warn, found)

    def _found(self, ids: Iterable[Any], label: Label) -> Found:
        places = self._frame.rows_of(ids, self._corpus.digests)
        rows = [LabelledRow(str(id_), None, ONLY_TOPIC, label) for id_ in self._frame.ids[places]]
        table = pa.table({"id": pa.array([row.id for row in rows], pa.string())})
        counted = self._corpus.counted.take(places).without_unused_terms()
        return Found(rows, Documents(table, counted))
