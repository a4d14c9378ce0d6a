"""`pulib terms`: every term's χ² between the examples and the corpus."""

from operator import itemgetter

from pyspark.sql import Window
from pyspark.sql import functions as F

from pulib.commands.console import Console
from pulib.commands.examples import read_marks
from pulib.commands.findings import census_counts
from pulib.commands.labelling import label_documents
from pulib.commands.reading import choose_recipe, open_corpus
from pulib.commands.run import Record, Run, job
from pulib.commands.summary import counts_line
from pulib.commands.training import refuse_empty
from pulib.errors import InputError
from pulib.settings.commands import TermsSettings
from pulib.spark.locations import Location, literal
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
        with table.sums.persisted():
            with run.stage("tokenize"):
                counts = census_counts(run, corpus.census())
                _, totals = table.vocabulary(0)
            refuse_empty(totals, examples)
            with run.stage("write"):
                folder = run.folder / "terms"
                ranked = table.chi2(counted, totals).orderBy("topic", F.desc("chi2"), "term")
                write_parquet(ranked, folder)
    return {"counts": counts, "topics": _most_typical(run, folder, examples.topics)}


def _most_typical(run: Run, folder: Location, topics: list[str]) -> Record:
    typical = run.session.spark.read.parquet(literal(folder.uri)).where("direction = 'positive'")
    place = F.row_number().over(Window.partitionBy("topic").orderBy(F.desc("chi2"), "term"))
    batches = run.session.collect(typical.withColumn("place", place).where(f"place <= {_SHOWN}"))
    found: Record = {name: {"top_terms": {}} for name in topics}
    for row in sorted((r for batch in batches for r in batch.to_pylist()), key=itemgetter("place")):
        found[row["topic"]]["top_terms"][row["term"]] = row["chi2"]
    return found
