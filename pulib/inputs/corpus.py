"""From a command's settings to its corpus."""

from collections.abc import Mapping, Sequence

from pulib.errors import InputError
from pulib.formats import FileOptions
from pulib.inputs.given import Inputs
from pulib.inputs.layout import Layout
from pulib.inputs.token_store import TokenStore
from pulib.model.model import Model
from pulib.settings.commands import TextSettings
from pulib.settings.run import ColumnSettings
from pulib.settings.text import TokenizerSettings
from pulib.spark.dataset import Dataset
from pulib.storage.location import Location
from pulib.text.cleaning import ALL_STEPS
from pulib.text.spec import TokenizerSpec


def layout_of(
    settings: ColumnSettings, kept: Sequence[str] = (), embedding: str | None = None
) -> Layout:
    options = FileOptions(settings.encoding, settings.delimiter, settings.sheet)
    return Layout(settings.text_column, settings.id_column, options, kept, embedding=embedding)


def open_corpus(
    inputs: Inputs,
    name: str,
    settings: ColumnSettings,
    tokenizer_spec: TokenizerSpec,
    kept: Sequence[str] = (),
    leads: bool = False,
    usual_types: Mapping[str, str] | None = None,
    embedding: str | None = None,
) -> Dataset:
    """The input of the setting `name`, whether it is text or a token store."""
    if store := TokenStore.at(inputs.tables[name]):
        return store.dataset(tokenizer_spec, settings.id_column, kept, leads, embedding)
    rows = inputs.read(name, layout_of(settings, kept, embedding))
    return Dataset.of_text(rows, kept, tokenizer_spec, leads, usual_types, embedding)


def choose_tokenizer(
    inputs: Inputs, settings: TextSettings, corpus: str, model: TokenizerSpec | None = None
) -> TokenizerSpec:
    """The tokenizer's settings. A model or a token store supplies those that were not given."""
    given = {
        name: getattr(settings, name)
        for name in settings.model_fields_set & set(TokenizerSettings.model_fields)
    }
    if settings.user_dictionary:
        given["user_words"] = (*settings.user_words, *read_lines(inputs.files["user_dictionary"]))
    earlier = model or _stored_spec(inputs, corpus)
    stored = dict(earlier.settings) if earlier else {}
    # No option sets the cleaning, so text must follow a store that is only scored, too.
    cleaned = earlier or _stored_spec(inputs, "target")
    cleaning = cleaned.cleaning if cleaned else ALL_STEPS
    tokenizer_spec = TokenizerSpec.of(TokenizerSettings.parse(stored | given), cleaning)
    tokenizer_spec.tokenizer().split(["試験"])  # A bad dictionary fails here, not on an executor.
    return tokenizer_spec


def choose_embedding(
    inputs: Inputs, name: str, given: str | None, model: Model | None = None
) -> str | None:
    """The embedding column to read. A token store or a model supplies it if it was not given."""
    if model and not model.embedding_column:
        if given:
            raise InputError(
                "The model was trained without embeddings. Leave --embedding-column out."
            )
        return None
    store = TokenStore.at(inputs.tables[name])
    recorded = (each.embedding_column for each in (store, model) if each)
    return next(filter(None, [given, *recorded]), None)


def _stored_spec(inputs: Inputs, name: str) -> TokenizerSpec | None:
    store = TokenStore.at(inputs.tables[name]) if name in inputs.tables else None
    return store.tokenizer_spec if store else None


def read_lines(file: Location) -> list[str]:
    """The lines of a plain list that are not blank."""
    try:
        text = file.read_bytes().decode("utf-8-sig")
    except (OSError, UnicodeDecodeError):
        raise InputError(f"{file} is not a UTF-8 text file. Save it as one.") from None
    return [line.strip() for line in text.splitlines() if line.strip()]
