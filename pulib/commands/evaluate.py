"""`pulib evaluate`: the paper's experiment, on any labelled corpus."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from pulib.commands.console import Console
from pulib.commands.examples import MAX_TOPICS, names_in
from pulib.commands.findings import census_counts
from pulib.commands.reading import choose_recipe, open_corpus
from pulib.commands.run import Record, Run, job
from pulib.commands.summary import counts_line
from pulib.errors import InputError
from pulib.learn.evaluation import Measures, Task, Trial, few_example_tasks, paper_tasks
from pulib.learn.hard_soft import hard_soft_by_n
from pulib.settings.evaluate import EvaluateSettings
from pulib.settings.learning import MethodSettings, PaperSettings

_ALPHAS = (-1.0, -0.75, -0.5, -0.25, 0.0, 0.25, 0.5, 0.75, 1.0)
_SOFT_NEGATIVES = (10, 25, 50, 100, 200, 400)


def _summarize(console: Console, record: Record) -> None:
    console.say("", counts_line(record), record["protocol"])
    methods = record["methods"]
    measures = {"precision": "precision", "recall": "recall", "f": "F", "mean_f": "mean of F"}
    rows = [
        [name, *(f"{each[key]:.3f}" for each in methods.values())] for key, name in measures.items()
    ]
    console.table("Table 1: precision, recall and F", ["", *methods], rows)
    rows = [
        [name, str(each["examples"]), f"{each['negatives']:,.1f}"]
        for name, each in methods.items()
        if each["negatives"] is not None
    ]
    if rows:
        console.table("Table 2: training documents", ["", "positives", "negatives"], rows)
    for name, sweep in zip("αN", record["sweeps"].values(), strict=True):
        rows = [
            [f"{each['value']:g}", *(f"{each[key]:.3f}" for key in Measures._fields)]
            for each in sweep
        ]
        if rows:
            console.table(f"hard-soft by {name}", [name, "precision", "recall", "F"], rows)


@job("evaluate", _summarize)
def evaluate(run: Run, settings: EvaluateSettings) -> Record:
    with run.stage("read"):
        recipe = choose_recipe(run, settings, "input")
        corpus = open_corpus(run, "input", settings, recipe, kept=[settings.label_column])
    with run.stage("tokenize"), corpus.tokenized_once() as corpus:
        read = census_counts(run, corpus.census())
        sample = corpus.sample(
            settings.max_documents, read["documents"] - read["empty"], settings.seed
        )
    if sample is None:
        raise InputError(f"{run.inputs['input'].name} has no row with words in it.")
    labels = [set(names_in(cell)) for cell in sample.rows["kept_0"].to_pylist()]
    sizes = _topic_sizes(run, labels, settings)
    protocol, tasks = _tasks(
        np.array([[topic in row for topic in sizes] for row in labels]), settings
    )

    counts, trials = sample.counted.counts, {}
    for method in settings.method:
        with run.stage(method):
            trials[method] = _trials(counts, tasks, settings, method)
    sweeps: Record = {"alpha": [], "soft_negatives": []}
    if "hard-soft" in trials:
        with run.stage("sweeps"):
            sweeps = _sweeps(counts, tasks, settings, trials["hard-soft"])
    return {
        "protocol": protocol,
        "counts": {**read, "compared": len(sample)},
        "topics": {topic: {"documents": size} for topic, size in sizes.items()},
        "methods": {name: _result(each, list(sizes), tasks[0]) for name, each in trials.items()},
        "sweeps": sweeps,
    }


def _topic_sizes(run: Run, labels: list[set[str]], settings: EvaluateSettings) -> dict[str, int]:
    """The topics that are large enough to take part."""
    needed = (
        2 * settings.examples if settings.examples else settings.train_size + settings.test_size
    )
    sizes = Counter(topic for row in labels for topic in row)
    usable = {topic: size for topic, size in sorted(sizes.items()) if needed <= size < len(labels)}
    least = 1 if settings.examples else 2
    if not least <= len(usable) <= MAX_TOPICS:
        raise InputError(
            f"{len(usable)} topics of {settings.label_column!r} have {needed} documents or more, "
            f"but {least} to {MAX_TOPICS} must. Check --label-column, or the protocol's sizes."
        )
    if small := sorted(sizes.keys() - usable.keys()):
        run.warn(f"{len(small)} topics are too small or too wide to test: {', '.join(small[:10])}.")
    return usable


def _tasks(truth: np.ndarray, settings: EvaluateSettings) -> tuple[str, list[Task]]:
    if settings.examples:
        protocol = (
            f"Each topic in turn keeps {settings.examples} labels, and the rest of it is sought."
        )
        return protocol, list(few_example_tasks(truth, settings.examples))
    sizes = (settings.train_size, settings.test_size, settings.labelled)
    protocol = "Each topic has {} training and {} test documents, and in turn keeps {} labels."
    return protocol.format(*sizes), list(paper_tasks(truth, *sizes))


def _trials(
    counts: csr_array, tasks: list[Task], settings: PaperSettings, method: str
) -> list[Trial]:
    chosen = MethodSettings.parse(dict(PaperSettings.of(settings)) | {"method": method})
    return [Trial.run(counts, task, chosen) for task in tasks]


def _sweeps(
    counts: csr_array, tasks: list[Task], settings: PaperSettings, trials: list[Trial]
) -> Record:
    def point(value: float, measures: Sequence[Measures]) -> Record:
        return {"value": value, **Measures.over(measures)._asdict()}

    def by_n(task: Task) -> list[Measures]:
        corpus, test = task.split(counts)
        fits = hard_soft_by_n(corpus, settings, _SOFT_NEGATIVES)
        return [Trial.of(fit, test, task).measures() for fit in fits]

    return {
        "alpha": [point(alpha, [trial.measures(alpha) for trial in trials]) for alpha in _ALPHAS],
        "soft_negatives": list(map(point, _SOFT_NEGATIVES, zip(*map(by_n, tasks), strict=True))),
    }


def _result(trials: list[Trial], topics: list[str], task: Task) -> Record:
    measures = [trial.measures() for trial in trials]
    negatives = [trial.fit.negatives for trial in trials if trial.fit.negatives is not None]
    return {
        **Measures.over(measures)._asdict(),
        "mean_f": float(np.mean([each.f for each in measures])),
        "examples": len(task.examples),
        "negatives": float(np.mean(negatives)) if negatives else None,
        "by_topic": {topic: each._asdict() for topic, each in zip(topics, measures, strict=True)},
    }
