"""`pulib tokenize`: store a corpus as tokens."""

from pulib.commands.console import Console
from pulib.commands.findings import census_counts
from pulib.commands.reading import choose_recipe, open_corpus
from pulib.commands.run import Record, Run, job
from pulib.commands.summary import counts_line
from pulib.errors import InputError
from pulib.settings.commands import TokenizeSettings
from pulib.spark.token_store import write_store


def _summarize(console: Console, record: Record) -> None:
    console.say("", counts_line(record))


@job("tokenize", _summarize)
def tokenize(run: Run, settings: TokenizeSettings) -> Record:
    with run.stage("read"):
        corpus = open_corpus(run, "input", settings, choose_recipe(run, settings, "input"))
    with run.stage("tokenize"):
        store, census = write_store(corpus, run.folder)
    if census.documents and census.empty == census.documents:
        raise InputError(f"No row of {run.inputs['input'].name} has any text. Check --text-column.")
    return {"store": store, "counts": census_counts(run, census)}
