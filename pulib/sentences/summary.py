"""The few lines that each sentence command prints when it is done."""

from itertools import groupby
from operator import attrgetter

from pulib.learn.sentences.paper import CLUE_COUNTS
from pulib.record.sentences import ExperimentResult, ExperimentRow, ExtractResult, TrainResult
from pulib.runs.console import Console
from pulib.runs.counts import counts_line

_CLUES_IN_SUMMARY = 6


def summarize_training(console: Console, result: TrainResult) -> None:
    console.say(
        "", f"Read {result.counts.sentences:,} sentences of {result.counts.documents:,} documents."
    )
    rows = [
        (
            name,
            f"{role.sentences:,}",
            *(
                f"{getattr(role.cross_validated, measure):.2f}"
                for measure in ("precision", "recall", "f1")
            ),
            ", ".join(list(role.clue_words["positive"])[:_CLUES_IN_SUMMARY]),
        )
        for name, role in result.roles.items()
    ]
    header = ("role", "sentences", "precision", "recall", "F1", "clue words")
    console.table("Cross-validated by document", header, rows)


def summarize_extraction(console: Console, result: ExtractResult) -> None:
    console.say("", counts_line(result.counts), f"They hold {result.counts.sentences:,} sentences.")
    for name, role in result.roles.items():
        console.say("", f"{name}: {role.flagged:,} sentences, in {role.documents:,} documents.")
        console.say(*(f"  {each.id}: {each.text}" for each in role.surest[:3] if each.text))


def summarize_experiment(console: Console, result: ExperimentResult) -> None:
    for (share, learner), rows in groupby(
        sorted(result.results, key=attrgetter("train_share", "learner")),
        attrgetter("train_share", "learner"),
    ):
        baseline, *trials = (row for row in rows if not row.leak)
        title = f"{learner}, trained on {100 * share:g}%: F {baseline.f1:.3f}"
        if not trials:
            console.say("", title)
            continue
        table = [(clues, *map(_cell, each)) for clues, each in groupby(trials, attrgetter("clues"))]
        header = ("clues", *(f"N={n}" for n in CLUE_COUNTS))
        console.table(
            f"{title} on all words. With clue words, F and its ratio to that:", header, table
        )


def _cell(row: ExperimentRow) -> str:
    return f"{row.f1:.3f}" + ("" if row.ratio is None else f" ×{row.ratio:.1f}")
