"""`pulib evaluate`: the paper's experiment, on any labelled corpus."""

import numpy as np

from pulib.documents.evaluation import (
    make_tasks,
    method_result,
    run_trials,
    sweep_hard_soft,
    topic_sizes,
)
from pulib.documents.summary import summarize_evaluation
from pulib.errors import InputError
from pulib.formats.values import names_in
from pulib.inputs.corpus import choose_tokenizer, open_corpus
from pulib.record.evaluation import EvaluationResult, SweepPoint, TopicSize
from pulib.runs.counts import census_counts
from pulib.runs.job import job
from pulib.runs.run import Run
from pulib.settings.evaluate import EvaluateSettings


@job("evaluate", EvaluationResult, summarize_evaluation)
def evaluate(run: Run, settings: EvaluateSettings) -> EvaluationResult:
    stage, warn = run.log.stage, run.log.warn
    with stage("read"):
        spec = choose_tokenizer(run.inputs, settings, "input")
        corpus = open_corpus(run.inputs, "input", settings, spec, [settings.label_column])
    with stage("tokenize"), corpus.tokenized_once() as corpus:
        read = census_counts(corpus.census(), warn)
        sample = corpus.sample(settings.max_documents, read.documents - read.empty, settings.seed)
    if sample is None:
        raise InputError(f"{run.inputs.tables['input'].name} has no row with words in it.")
    read.compared = len(sample)

    (column,) = sample.kept.values()
    labels = [set(names_in(cell)) for cell in column.to_pylist()]
    sizes = topic_sizes(labels, settings, warn)
    truth = np.array([[topic in row for topic in sizes] for row in labels])
    protocol, tasks = make_tasks(truth, settings)

    counts, trials = sample.counted.counts, {}
    for method in settings.method:
        with stage(method):
            trials[method] = run_trials(counts, tasks, settings, method)
    sweeps: dict[str, list[SweepPoint]] = {"alpha": [], "soft_negatives": []}
    if "hard-soft" in trials:
        with stage("sweeps"):
            sweeps = sweep_hard_soft(counts, tasks, settings, trials["hard-soft"])
    return EvaluationResult(
        protocol=protocol,
        counts=read,
        topics={topic: TopicSize(documents=size) for topic, size in sizes.items()},
        methods={name: method_result(each, list(sizes), tasks[0]) for name, each in trials.items()},
        sweeps=sweeps,
    )
