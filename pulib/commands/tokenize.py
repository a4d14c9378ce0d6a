"""`pulib tokenize`: store a corpus as tokens."""

from pulib.documents.summary import summarize_tokens
from pulib.errors import InputError
from pulib.inputs.corpus import choose_embedding, choose_tokenizer, open_corpus
from pulib.inputs.token_store import write_store
from pulib.learn.auto import AutoScorer
from pulib.model.model import Model
from pulib.record.tokens import TokenizeResult
from pulib.runs.counts import census_counts
from pulib.runs.job import job
from pulib.runs.run import Run
from pulib.settings.tokenize import TokenizeSettings
from pulib.text.embeddings import one_length
from pulib.text.spec import TokenizerSpec


@job("tokenize", TokenizeResult, summarize_tokens)
def tokenize(run: Run, settings: TokenizeSettings) -> TokenizeResult:
    with run.log.stage("read"):
        model = _model(run, settings)
        spec, kept, leads = _tokenizer(run, settings, model), settings.keep, settings.snippets
        column = choose_embedding(run.inputs, "input", settings.embedding_column, model)
        corpus = open_corpus(run.inputs, "input", settings, spec, kept, leads, embedding=column)
    with run.log.stage("tokenize"):
        store, census = write_store(corpus, run.folder)
    if census.documents and census.empty == census.documents:
        name = run.inputs.tables["input"].name
        raise InputError(f"No row of {name} has any text. Check --text-column.")
    length = one_length(set(census.embedded))
    if model and isinstance(model.scorer, AutoScorer):
        model.scorer.check_embeddings(length)
    return TokenizeResult(store=store, counts=census_counts(census, run.log.warn, column))


def _model(run: Run, settings: TokenizeSettings) -> Model | None:
    if not settings.model:
        return None
    with run.inputs.files["model"].reading() as folder:
        return Model.load(folder, settings.model)


def _tokenizer(run: Run, settings: TokenizeSettings, model: Model | None) -> TokenizerSpec:
    if not model:
        return choose_tokenizer(run.inputs, settings, "input")
    spec = model.tokenizer_spec
    spec.tokenizer()  # Refuses another dictionary than the model's.
    if differences := spec.differences(choose_tokenizer(run.inputs, settings, "input", spec)):
        raise InputError(
            f"The model {settings.model} was trained with another {', '.join(differences)}. "
            "Leave that option out."
        )
    return spec
