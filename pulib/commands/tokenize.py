"""`pulib tokenize`: store a corpus as tokens."""

from pulib.documents.summary import summarize_tokens
from pulib.errors import InputError
from pulib.inputs.corpus import choose_tokenizer, open_corpus
from pulib.inputs.token_store import write_store
from pulib.model.model import Model
from pulib.record.tokens import TokenizeResult
from pulib.runs.counts import census_counts
from pulib.runs.job import job
from pulib.runs.run import Run
from pulib.settings.tokenize import TokenizeSettings
from pulib.text.spec import TokenizerSpec


@job("tokenize", TokenizeResult, summarize_tokens)
def tokenize(run: Run, settings: TokenizeSettings) -> TokenizeResult:
    with run.log.stage("read"):
        spec = _tokenizer(run, settings)
        corpus = open_corpus(run.inputs, "input", settings, spec, settings.keep, settings.snippets)
    with run.log.stage("tokenize"):
        store, census = write_store(corpus, run.folder)
    if census.documents and census.empty == census.documents:
        name = run.inputs.tables["input"].name
        raise InputError(f"No row of {name} has any text. Check --text-column.")
    return TokenizeResult(store=store, counts=census_counts(census, run.log.warn))


def _tokenizer(run: Run, settings: TokenizeSettings) -> TokenizerSpec:
    if not settings.model:
        return choose_tokenizer(run.inputs, settings, "input")
    with run.inputs.files["model"].reading() as folder:
        spec = Model.load(folder, settings.model).tokenizer_spec
    spec.tokenizer()  # Refuses another dictionary than the model's.
    if differences := spec.differences(choose_tokenizer(run.inputs, settings, "input", spec)):
        raise InputError(
            f"The model {settings.model} was trained with another {', '.join(differences)}. "
            "Leave that option out."
        )
    return spec
