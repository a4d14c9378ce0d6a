"""`pulib tokenize`: store a corpus as tokens."""

from pulib.documents.summary import summarize_tokens
from pulib.errors import InputError
from pulib.inputs.corpus import choose_tokenizer, open_corpus
from pulib.inputs.token_store import write_store
from pulib.record.tokens import TokenizeResult
from pulib.runs.counts import census_counts
from pulib.runs.job import job
from pulib.runs.run import Run
from pulib.settings.tokenize import TokenizeSettings


@job("tokenize", TokenizeResult, summarize_tokens)
def tokenize(run: Run, settings: TokenizeSettings) -> TokenizeResult:
    with run.log.stage("read"):
        spec = choose_tokenizer(run.inputs, settings, "input")
        corpus = open_corpus(run.inputs, "input", settings, spec, settings.keep, settings.snippets)
    with run.log.stage("tokenize"):
        store, census = write_store(corpus, run.folder)
    if census.documents and census.empty == census.documents:
        name = run.inputs.tables["input"].name
        raise InputError(f"No row of {name} has any text. Check --text-column.")
    return TokenizeResult(store=store, counts=census_counts(census, run.log.warn))
