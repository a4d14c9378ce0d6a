"""What `review` prints when it is done."""

from collections import Counter
from shlex import quote

from pulib.formats.sheet import SheetRow
from pulib.runs.console import Console
from pulib.runs.run import Run
from pulib.settings.review import ReviewSettings
from pulib.storage.publishing import read_header


def summarize_sheet(console: Console, rows: list[SheetRow], output: str, then: str) -> None:
    counts = Counter((row.topic, row.purpose) for row in rows)
    console.say("")
    for topic in sorted({row.topic for row in rows}):
        kinds = [f"{n:,} {kind} rows" for (name, kind), n in counts.items() if name == topic]
        console.say(f"{topic}: {' and '.join(kinds)}.")
    console.say(
        "",
        f"Output: {output}",
        "In its answer column, write y if the text is on the row's topic and n if it is not.",
        "Write ? if you are unsure.",
        then,
    )


def next_step(run: Run, settings: ReviewSettings) -> str:
    """What to do with the answered sheet."""
    header = read_header(run.inputs.files["run"]) if settings.run else None
    if not header or header.command != "classify":
        option = "--reviewed" if header else "--positives"
        return f"Then give the sheet to `pulib classify` as {option}."
    sheets = (f"--reviewed {quote(path)}" for path in (*settings.reviewed, settings.output))
    earlier = quote(settings.run or "")
    return f"Then run: pulib classify --from {earlier} {' '.join(sheets)} --output NEW"
