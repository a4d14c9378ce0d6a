"""The steps of comparing the methods on a labelled corpus."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from pulib.errors import InputError, Warn
from pulib.learn.evaluation import Measures, Task, Trial, few_example_tasks, paper_tasks
from pulib.learn.hard_soft import hard_soft_by_n
from pulib.model.examples import MAX_TOPICS
from pulib.record.evaluation import MethodResult, Rates, SweepPoint
from pulib.settings.evaluate import EvaluateSettings
from pulib.settings.learning import MethodSettings, PaperSettings

_ALPHAS = (-1.0, -0.75, -0.5, -0.25, 0.0, 0.25, 0.5, 0.75, 1.0)
_SOFT_NEGATIVES = (10, 25, 50, 100, 200, 400)


def topic_sizes(labels: list[set[str]], settings: EvaluateSettings, warn: Warn) -> dict[str, int]:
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
        warn(f"{len(small)} topics are too small or too wide to test: {', '.join(small[:10])}.")
    return usable


def make_tasks(truth: np.ndarray, settings: EvaluateSettings) -> tuple[str, list[Task]]:
    if settings.examples:
        protocol = (
            f"Each topic in turn keeps {settings.examples} labels, and the rest of it is sought."
        )
        return protocol, list(few_example_tasks(truth, settings.examples))
    sizes = (settings.train_size, settings.test_size, settings.labelled)
    protocol = "Each topic has {} training and {} test documents, and in turn keeps {} labels."
    return protocol.format(*sizes), list(paper_tasks(truth, *sizes))


def run_trials(
    counts: csr_array, tasks: list[Task], settings: PaperSettings, method: str
) -> list[Trial]:
    chosen = MethodSettings.parse(settings.given_for(method) | {"method": method})
    return [Trial.run(counts, task, chosen) for task in tasks]


def sweep_hard_soft(
    counts: csr_array, tasks: list[Task], settings: PaperSettings, trials: list[Trial]
) -> dict[str, list[SweepPoint]]:
    def point(value: float, measures: Sequence[Measures]) -> SweepPoint:
        return SweepPoint(value=value, **Measures.over(measures)._asdict())

    def by_n(task: Task) -> list[Measures]:
        corpus, test = task.split(counts, "hard-soft")
        fits = hard_soft_by_n(corpus, settings, _SOFT_NEGATIVES)
        return [Trial.of(fit, test, task).measures() for fit in fits]

    return {
        "alpha": [point(alpha, [trial.measures(alpha) for trial in trials]) for alpha in _ALPHAS],
        "soft_negatives": list(map(point, _SOFT_NEGATIVES, zip(*map(by_n, tasks), strict=True))),
    }


def method_result(trials: list[Trial], topics: list[str], task: Task) -> MethodResult:
    measures = [trial.measures() for trial in trials]
    negatives = [trial.fit.negatives for trial in trials if trial.fit.negatives is not None]
    return MethodResult(
        **Measures.over(measures)._asdict(),
        mean_f=float(np.mean([each.f for each in measures])),
        examples=len(task.examples),
        negatives=float(np.mean(negatives)) if negatives else None,
        by_topic={
            topic: Rates(**each._asdict()) for topic, each in zip(topics, measures, strict=True)
        },
    )
