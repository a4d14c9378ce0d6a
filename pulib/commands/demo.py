"""`pulib demo`: the real job on a small sample, and its best finds."""

from importlib.resources import files
from shlex import quote

from pulib.commands.classify import classify
from pulib.runs.console import Console
from pulib.settings.commands import ClassifySettings, DemoSettings

_FINDS, _CHARACTERS = 5, 44


def demo(settings: DemoSettings) -> None:
    sample = files("pulib") / "sample"  # On the local disk, whatever the default file system.
    values = {
        "positives": f"file:{sample / 'examples.jsonl'}",
        "unlabeled": f"file:{sample / 'articles.jsonl'}",
        "topic_column": "topic",
        "keep": ["month", "source"],
    }
    result = classify(ClassifySettings.parse(values | dict(settings)))
    for name, topic in result.topics.items():
        rows = [
            (f"{find.score:.2f}", find.text[:_CHARACTERS] + "…", " ".join(find.terms[:3]))
            for find in topic.surest[:_FINDS]
        ]
        Console().table(f"The best finds for {name}", ("score", "text", "terms"), rows)
    run = settings.output.rstrip("/")
    Console().say(
        "",
        "To read the finds and teach it, open the review page:",
        f"pulib review --run {quote(run)} --output {quote(f'{run}-review.csv')} --browser",
    )
