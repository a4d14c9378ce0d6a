"""`pulib terms`: every term's χ² between the examples and the corpus."""

from pyspark.sql import functions as F

from pulib.commands.console import Console
from pulib.commands.examples import read_marks
from pulib.commands.findings import census_counts, counts_line
from pulib.commands.labelling import label_documents
from pulib.commands.reading import choose_recipe, open_corpus
from pulib.commands.run import Record, Run, job
from pulib.commands.training import refuse_empty
from pulib.errors import InputError
from pulib.settings.commands import TermsSettings
from pulib.spark.locations import literal
from pulib.spark.output import write_parquet
from pulib.spark.terms import TermTable

_SHOWN = 15


def _summarize(console: Console, record: Record) -> None:
    console.say("", counts_line(record))
    for name, topic in record["topics"].items():
        rows = [(term, f"{chi2:,.1f}") for term, chi2 in topic["top_terms"].items()]
        console.table(f"{name}: the terms most typical of the examples", ("term", "χ²"), rows)


@job("terms", _summarize)
def terms(run: Run, settings: TermsSettings) -> Record:
    with run.stage("read"):
        corpus = open_corpus(run, "unlabeled", settings, choose_recipe(run, settings, "unlabeled"))
        examples = label_documents(read_marks(run, settings), corpus, leads=False, warn=run.warn)
    counted = {name: examples.positives(t).counted for t, name in enumerate(examples.topics)}
    if wordless := [name for name, each in counted.items() if not len(each.digests)]:
        raise InputError(f"No example of {wordless[0]!r} has any words. Check --text-column.")

    with corpus.tokenized_once() as corpus:
        table = TermTable.of(corpus, examples.documents.counted)
        with run.stage("tokenize"):
            counts = census_counts(run, corpus.census())
            _, totals = table.vocabulary(0)
        refuse_empty(totals, examples)
        with run.stage("write"):
            folder = run.folder / "terms"
            write_parquet(
                table.chi2(counted, totals).orderBy("topic", F.desc("chi2"), "term"), folder
            )

    typical = run.session.spark.read.parquet(literal(folder.uri)).where("direction = 'positive'")
    topics = {}
    for name in examples.topics:
        top = typical.where(F.col("topic") == name).orderBy(F.desc("chi2"), "term").head(_SHOWN)
        topics[name] = {"top_terms": {row.term: row.chi2 for row in top}}
    return {"counts": counts, "topics": topics}
