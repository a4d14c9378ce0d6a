"""`pulib sentences evaluate`: the paper's experiment, on any labelled sentences."""

from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from pulib.commands.console import Console
from pulib.commands.run import Record, Run, job
from pulib.commands.sentences.labelled import read_labelled
from pulib.errors import InputError
from pulib.learn.sentences.data import Sentences
from pulib.learn.sentences.experiment import draws, run_experiment
from pulib.learn.sentences.paper import CLUE_COUNTS
from pulib.settings.sentence_commands import EvaluateSettings


def _summarize(console: Console, record: Record) -> None:
    for (share, learner), rows in groupby(
        sorted(record["results"], key=itemgetter("train_share", "learner")),
        itemgetter("train_share", "learner"),
    ):
        baseline, *trials = (row for row in rows if not row["leak"])
        title = f"{learner}, trained on {100 * share:g}%: F {baseline['f1']:.3f}"
        if not trials:
            console.say("", title)
            continue
        table = [(clues, *map(_cell, each)) for clues, each in groupby(trials, itemgetter("clues"))]
        header = ("clues", *(f"N={n}" for n in CLUE_COUNTS))
        console.table(
            f"{title} on all words. With clue words, F and its ratio to that:", header, table
        )


def _cell(row: Record) -> str:
    return f"{row['f1']:.3f}" + ("" if row["ratio"] is None else f" ×{row['ratio']:.1f}")


@job("sentences evaluate", _summarize)
def evaluate(run: Run, settings: EvaluateSettings) -> Record:
    with run.stage("read"):
        labelled = read_labelled(run, settings)
        role, prose = labelled.role(settings.role), labelled.prose
        words, phrases = (prose.encode(each, prose.vocabulary(each)) for each in ("svm", "auto"))
        shares = sorted(set(settings.train_share))
        drawn = {share: _usable_draws(run, words, role, share, settings) for share in shares}

    results = []
    for share, trains in drawn.items():
        with run.stage(f"train on {100 * share:g}%"):
            outcomes = run_experiment(words, phrases, role, trains, settings)
        results += [
            {"train_share": share, **trial._asdict(), **outcome._asdict(), "draws": len(trains)}
            for trial, outcome in outcomes.items()
        ]

    with (run.folder / "results.parquet").writing() as path:
        pq.write_table(pa.Table.from_pylist(results), path)
    counts = labelled.counts() | {"with_role": int(role.sum())}
    return {"role": settings.role, "counts": counts, "results": results}


def _usable_draws(
    run: Run, words: Sentences, role: np.ndarray, share: float, settings: EvaluateSettings
) -> list[np.ndarray]:
    drawn = draws(words, role, share, settings)
    said = (
        f"With --train-share {share}, {settings.draws - len(drawn)} of {settings.draws} draws "
        f"leave too few documents with {settings.role!r} to learn from or to test on"
    )
    if not drawn:
        raise InputError(f"{said}. Label more documents, or give another share.")
    if len(drawn) < settings.draws:
        run.warn(f"{said}, and are left out.")
    return drawn
