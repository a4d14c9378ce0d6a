"""What `review` and `export` print when they are done."""

from collections import Counter

from pulib.formats.sheet import SheetRow
from pulib.record.base import Record
from pulib.record.scores import ScoresResult
from pulib.record.sentences import ExtractResult
from pulib.report.figures import besides
from pulib.runs.console import Console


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


def describe_finds(record: Record[ScoresResult], tally: Counter[tuple[str, str]]) -> list[str]:
    """From the number of rows of each topic and answer."""
    lines = []
    for name, topic in record.result.topics.items():
        yes, unread, unconfirmed = (tally[name, each] for each in ("yes", "", "unconfirmed"))
        confirmed = f", of which you confirmed {yes:,}" if yes else ""
        examples = f", besides {besides(topic)}" if besides(topic) else ""
        lines.append(f"{name}: {yes + unread:,} finds{confirmed}{examples}.")
        if topic.refusal:
            lines.append(f"  {topic.refusal}")
        elif unconfirmed:
            lines.append(
                f"  There is no estimate yet, so the best {unconfirmed:,} unread documents follow, "
                "marked unconfirmed."
            )
        elif topic.is_uncounted and record.run.settings["only_positive"]:
            lines.append("  There is no estimate yet, and --only-positive kept no ranking to list.")
    return lines


def describe_papers(result: ExtractResult) -> list[str]:
    return [
        f"{name}: {role.flagged:,} sentences, in {role.documents:,} papers."
        for name, role in result.roles.items()
    ]
