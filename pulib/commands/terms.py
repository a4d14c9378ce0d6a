"""`pulib terms`: every term's χ² between the examples and the corpus."""

from pyspark.sql import functions as F

from pulib.documents.examples import read_examples
from pulib.documents.labelling import label_documents
from pulib.documents.summary import summarize_terms
from pulib.documents.terms import most_typical_terms
from pulib.errors import InputError
from pulib.inputs.corpus import choose_tokenizer, open_corpus
from pulib.model.training import refuse_empty
from pulib.record.terms import TermsResult
from pulib.review.sheets import read_searches
from pulib.runs.counts import census_counts
from pulib.runs.job import job
from pulib.runs.run import Run
from pulib.settings.commands import TermsSettings
from pulib.spark.terms import TermTable
from pulib.storage.output import write_parquet


@job("terms", TermsResult, summarize_terms)
def terms(run: Run, settings: TermsSettings) -> TermsResult:
    with run.log.stage("read"):
        spec = choose_tokenizer(run.inputs, settings, "unlabeled")
        corpus = open_corpus(run.inputs, "unlabeled", settings, spec)
        known = read_examples(run.inputs, settings, read_searches)

    with corpus.tokenized_once() as corpus:
        with run.log.stage("label"):
            examples = label_documents(known, corpus, leads=False, warn=run.log.warn)
        counted = {name: examples.labelled(t).counted for t, name in enumerate(examples.topics)}
        if wordless := [name for name, each in counted.items() if not len(each.digests)]:
            raise InputError(f"No example of {wordless[0]!r} has any words. Check --text-column.")
        table = TermTable.of(corpus, examples.documents.counted, examples.keys)
        with table.sums.persisted():
            with run.log.stage("tokenize"):
                counts = census_counts(corpus.census(), run.log.warn)
                _, totals = table.vocabulary(0)
            refuse_empty(totals, examples)
            with run.log.stage("write"):
                folder = run.folder / "terms"
                ranked = table.chi2(counted, totals).orderBy("topic", F.desc("chi2"), "term")
                write_parquet(ranked, folder)
    return TermsResult(counts=counts, topics=most_typical_terms(folder, examples.topics))
