"""`pulib classify`: learn from a few examples, and score a corpus."""

from dataclasses import replace

from pulib.commands.drift import check_drift
from pulib.commands.examples import read_marks
from pulib.commands.findings import describe
from pulib.commands.labelling import label_documents
from pulib.commands.reading import choose_recipe, open_corpus
from pulib.commands.reviewed import Answers, Audit
from pulib.commands.run import Record, Run, job
from pulib.commands.scrutiny import scrutinize
from pulib.commands.summary import summarize
from pulib.commands.thresholds import choose_thresholds
from pulib.commands.training import train
from pulib.settings.commands import ClassifySettings
from pulib.spark.output import refuse_reserved
from pulib.spark.scoring import OUTPUT_COLUMNS, tally_only, write_scores


@job("classify", summarize)
def classify(run: Run, settings: ClassifySettings) -> Record:
    refuse_reserved(settings.keep, OUTPUT_COLUMNS)
    with run.stage("read"):
        recipe = choose_recipe(run, settings, "unlabeled")
        corpus = open_corpus(run, "unlabeled", settings, recipe)
        target = (
            open_corpus(run, "target", settings, recipe, corpus.types) if settings.target else None
        )
        answers, targets = Answers.read(run, settings), [target] if target else []
        marks = read_marks(run, settings, corpus.kept) + answers.marks()
        examples = label_documents(marks, corpus, settings.snippets, run.warn, targets)
        audit = Audit.of(answers, examples.topics, [corpus, *targets])

    with corpus.tokenized_once() as corpus:
        training = train(corpus, examples, settings, settings.max_terms, run.stage)
        passes_twice = bool(settings.top or audit)
        with run.stage("score"), (target or corpus).tokenized_once(passes_twice) as scored:
            model = choose_thresholds(training.model, scored, settings, run.warn)
            measured = audit.measure(model, scored, run.warn) if audit else {}
            corrected = audit.correct(model) if audit else model
            tally = write_scores(scored, corrected, run.folder / "scores", settings.only_positive)
            model = training.profiled(model, tally_only(corpus, model) if target else tally)

    record = describe(run, model, tally, corpus.kept, trained_on=not target)
    for name, topic in record["topics"].items():
        topic |= answers.counts(name) | measured.get(name, {})
    scrutinize(run, replace(training, model=model), examples, corpus.kept, record["topics"])
    if target:
        record["drift"] = check_drift(model, tally, settings, run.warn)
    with (run.folder / "model").writing() as folder:
        answers.settle(model).save(folder)
    return record
