"""What `review` prints when it is done."""

from collections import Counter

from pulib.formats.sheet import SheetRow
from pulib.runs.console import Console


def summarize_sheet(console: Console, rows: list[SheetRow], output: str, option: str) -> None:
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
        f"Then give the sheet to `pulib classify` as {option}.",
    )
