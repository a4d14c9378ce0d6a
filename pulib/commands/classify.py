"""`pulib classify`: learn from a few examples, and score a corpus."""

from dataclasses import replace
from functools import partial

from pulib.documents.diagnostics import diagnose
from pulib.documents.drift import check_drift
from pulib.documents.examples import read_examples
from pulib.documents.findings import describe_scores
from pulib.documents.labelling import label_documents
from pulib.documents.scoring import OUTPUT_COLUMNS, score_statistics, write_scores
from pulib.documents.summary import summarize_scores
from pulib.documents.thresholds import choose_thresholds
from pulib.documents.training import train
from pulib.inputs.corpus import choose_embedding, choose_tokenizer, open_corpus
from pulib.inputs.given import Inputs
from pulib.inputs.token_store import TokenStore
from pulib.model.words import cut_words, keeping_whole
from pulib.record.scores import ScoresResult
from pulib.review.audit import Audit, release_outgrown
from pulib.review.sheets import read_reviewed, read_searches
from pulib.runs.job import job
from pulib.runs.run import Run
from pulib.settings.commands import ClassifySettings
from pulib.spark.dataset import Dataset
from pulib.storage.output import refuse_reserved


@job("classify", ScoresResult, summarize_scores)
def classify(run: Run, settings: ClassifySettings) -> ScoresResult:
    inputs, stage, warn = run.inputs, run.log.stage, run.log.warn
    refuse_reserved(settings.keep, OUTPUT_COLUMNS)
    with stage("read"):
        corpus, target = _open_corpora(inputs, settings)
        answers = read_reviewed(inputs.tables.get("reviewed"), settings.reviewed_encoding)
        known = read_examples(
            inputs, settings, read_searches, corpus.kept, settings.word, corpus.embedding_column
        )

    passes_twice = bool(settings.top or answers.audited)
    with (
        corpus.tokenized_once() as corpus,
        (target or corpus).tokenized_once(passes_twice) as scored,
    ):
        with stage("label"):
            answers, targets = release_outgrown(answers, scored, warn), [scored] if target else []
            known += answers.training_rows()
            examples = label_documents(known, corpus, settings.snippets, warn, targets)
            audit = Audit.of(answers, examples.topics, [corpus, *targets])
        training = train(corpus, examples, settings, settings.max_terms, stage, warn)
        with stage("score"):
            model = choose_thresholds(answers.settle(training.model), scored, settings, warn)
            folder = run.folder / "scores"
            statistics = write_scores(scored, model, folder, settings.only_positive)
            model = training.profiled(
                model, score_statistics(corpus, model) if target else statistics
            )

    result = describe_scores(model, statistics, scored, warn, trained_on=not target)
    for name, measured in audit.measure(model, statistics, warn).items() if audit else ():
        result.topics[name].audit = measured
    diagnose(replace(training, model=model), examples, corpus.kept, result.topics, warn)
    if target:
        result.drift = check_drift(model, statistics, settings, warn)
    with (run.folder / "model").writing() as path:
        model.save(path)
    return result


def _open_corpora(inputs: Inputs, settings: ClassifySettings) -> tuple[Dataset, Dataset | None]:
    """The corpus to learn from, and the target if there is one."""
    spec = choose_tokenizer(inputs, settings, "unlabeled")
    if not any(map(TokenStore.at, inputs.tables.values())):  # A store's words are cut already.
        spec = keeping_whole(cut_words(settings.word, spec), spec)
    kept, leads = settings.keep, settings.snippets
    embedding = partial(choose_embedding, inputs, given=settings.embedding_column)
    column = embedding("unlabeled") if settings.method == "auto" else None
    corpus = open_corpus(inputs, "unlabeled", settings, spec, kept, leads, embedding=column)
    if not settings.target:
        return corpus, None
    column = column and (embedding("target") or column)
    return corpus, open_corpus(inputs, "target", settings, spec, kept, leads, corpus.types, column)
