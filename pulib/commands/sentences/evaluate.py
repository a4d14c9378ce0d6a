"""`pulib sentences evaluate`: the paper's experiment, on any labelled sentences."""

import pyarrow as pa
import pyarrow.parquet as pq

from pulib.learn.sentences.experiment import run_experiment
from pulib.record.sentences import ExperimentResult, ExperimentRow
from pulib.runs.job import job
from pulib.runs.run import Run
from pulib.sentences.experiment import usable_draws
from pulib.sentences.labelled import read_labelled
from pulib.sentences.summary import summarize_experiment
from pulib.settings.sentence_commands import SentenceEvaluateSettings


@job("sentences evaluate", ExperimentResult, summarize_experiment)
def evaluate(run: Run, settings: SentenceEvaluateSettings) -> ExperimentResult:
    with run.log.stage("read"):
        labelled = read_labelled(run.inputs, settings, run.log.warn)
        role, tokenized = labelled.role(settings.role), labelled.tokenized
        words, phrases = (
            tokenized.encode(each, tokenized.vocabulary(each)) for each in ("svm", "auto")
        )
        shares = sorted(set(settings.train_share))
        drawn = {
            share: usable_draws(words, role, share, settings, run.log.warn) for share in shares
        }

    results = []
    for share, trains in drawn.items():
        with run.log.stage(f"train on {100 * share:g}%"):
            outcomes = run_experiment(words, phrases, role, trains, settings)
        results += [
            ExperimentRow(
                train_share=share, **condition._asdict(), **outcome._asdict(), draws=len(trains)
            )
            for condition, outcome in outcomes.items()
        ]

    with (run.folder / "results.parquet").writing() as path:
        pq.write_table(pa.Table.from_pylist([row.model_dump() for row in results]), path)
    counts = labelled.counts()
    counts.with_role = int(role.sum())
    return ExperimentResult(role=settings.role, counts=counts, results=results)
