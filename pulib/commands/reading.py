"""From a command's settings to its corpus."""

from collections.abc import Mapping, Sequence

from pulib.commands.run import Run
from pulib.errors import InputError
from pulib.formats import FileOptions
from pulib.settings.commands import TextSettings
from pulib.settings.run import ColumnSettings, KeepSettings
from pulib.settings.text import TokenizerSettings
from pulib.spark.dataset import Dataset
from pulib.spark.layout import Layout
from pulib.spark.locations import Location
from pulib.spark.token_store import TokenStore
from pulib.text.recipe import Recipe


def layout_of(settings: ColumnSettings, kept: Sequence[str] = ()) -> Layout:
    options = FileOptions(settings.encoding, settings.delimiter, settings.sheet)
    return Layout(settings.text_column, settings.id_column, options, kept)


def open_corpus(
    run: Run,
    name: str,
    settings: ColumnSettings,
    recipe: Recipe,
    usual_types: Mapping[str, str] | None = None,
    kept: Sequence[str] = (),
) -> Dataset:
    """The input of the setting `name`, whether it is text or a token store."""
    keeping = settings if isinstance(settings, KeepSettings) else KeepSettings(snippets=False)
    kept, leads = [*kept, *keeping.keep], keeping.snippets
    if store := TokenStore.at(run.inputs[name]):
        return store.dataset(recipe, settings.id_column, kept, leads)
    rows = run.inputs[name].read(layout_of(settings, kept), run.scratch)
    return Dataset.of_text(rows, kept, recipe, leads, usual_types)


def choose_recipe(run: Run, settings: TextSettings, corpus: str) -> Recipe:
    """The tokenizer's settings. A token store supplies those that were not given."""
    given = {
        name: getattr(settings, name)
        for name in settings.model_fields_set & set(TokenizerSettings.model_fields)
    }
    if settings.user_dictionary:
        given["user_words"] = (*settings.user_words, *read_lines(run.files["user_dictionary"]))
    store = TokenStore.at(run.inputs[corpus])
    stored = dict(store.recipe.settings) if store else {}
    recipe = Recipe.of(TokenizerSettings.parse(stored | given))
    recipe.tokenizer().split(["試験"])  # A bad dictionary fails here, not on an executor.
    return recipe


def read_lines(file: Location) -> list[str]:
    """The lines of a plain list that are not blank."""
    try:
        text = file.read_bytes().decode("utf-8-sig")
    except (OSError, UnicodeDecodeError):
        raise InputError(f"{file} is not a UTF-8 text file. Save it as one.") from None
    return [line.strip() for line in text.splitlines() if line.strip()]
