"""The few lines that a run prints when it is done."""

from pulib.commands.console import Console
from pulib.commands.run import Record

_TERMS_IN_SUMMARY = 8


def summarize(console: Console, record: Record) -> None:
    console.say("", counts_line(record))
    for name, topic in record["topics"].items():
        console.say(
            "", f"{name}: {topic['flagged']:,} flagged, from {topic['examples']:,} examples."
        )
        console.say(*(f"  {line}" for line in _topic_lines(topic)))


def counts_line(record: Record) -> str:
    counts = record["counts"]
    notes = {
        "empty": "with no text",
        "repeated_ids": "repeated ids",
        "skipped_files": "files skipped",
    }
    noted = [f"{counts[key]:,} {note}" for key, note in notes.items() if counts.get(key)]
    return f"Read {counts['documents']:,} documents" + (f" ({', '.join(noted)})." if noted else ".")


def _review_lines(topic: Record) -> list[str]:
    lines = []
    if answers := topic.get("reviewed"):
        lines.append("Your {yes:,} yes and {no:,} no answers stand.".format(**answers))
    if audit := topic.get("audit"):
        lines.append(f"Measured on {audit['rows']:,} audit rows, with 90% intervals:")
        lines += [
            "  {} {:{form}} ({:{form}} to {:{form}})".format(name, *audit[name], form=form)
            for name, form in (("precision", ".0%"), ("recall", ".0%"), ("total", ",.0f"))
            if audit[name]
        ]
    return lines


def _topic_lines(topic: Record) -> list[str]:
    lines = _review_lines(topic)
    if topic["refusal"]:
        return [*lines, topic["refusal"]]
    if "estimated_positives" in topic and "audit" not in topic:
        low, high = topic["estimated_positives_interval"]
        lines.append(
            f"About {topic['estimated_positives']:,.0f} documents are like your examples "
            f"(90% interval {low:,.0f} to {high:,.0f}), a lower bound on the topic."
        )
    if (estimated := topic.get("estimated")) and "audit" not in topic:
        lines.append(
            "Estimated precision {precision:.0%}, recall {recall:.0%}.".format(**estimated)
        )
    return [*lines, "Top terms: " + ", ".join(list(topic["top_terms"])[:_TERMS_IN_SUMMARY])]
