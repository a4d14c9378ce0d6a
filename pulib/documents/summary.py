"""The few lines that each command prints when it is done."""

from pulib.learn.evaluation import Measures
from pulib.record.evaluation import EvaluationResult
from pulib.record.scores import ScoresResult, TopicResult
from pulib.record.terms import TermsResult
from pulib.record.tokens import TokenizeResult
from pulib.runs.console import Console
from pulib.runs.counts import counts_line

_TERMS_IN_SUMMARY = 8


def summarize_scores(console: Console, result: ScoresResult) -> None:
    console.say("", counts_line(result.counts))
    for name, topic in result.topics.items():
        console.say("", f"{name}: {topic.flagged:,} flagged, from {topic.examples:,} examples.")
        console.say(*(f"  {line}" for line in _topic_lines(topic)))


def _review_lines(topic: TopicResult) -> list[str]:
    lines = []
    if answers := topic.reviewed:
        lines.append(f"Your {answers.yes:,} yes and {answers.no:,} no answers stand.")
    if audit := topic.audit:
        lines.append(f"Measured on {audit.rows:,} audit rows, with 90% intervals:")
        lines += [
            "  {} {:{form}} ({:{form}} to {:{form}})".format(name, *figures, form=form)
            for name, form in (("precision", ".0%"), ("recall", ".0%"), ("total", ",.0f"))
            if (figures := getattr(audit, name))
        ]
    return lines


def _topic_lines(topic: TopicResult) -> list[str]:
    lines = _review_lines(topic)
    if topic.refusal:
        return [*lines, topic.refusal]
    if topic.estimated_positives_interval and not topic.audit:
        low, high = topic.estimated_positives_interval
        lines.append(
            f"About {topic.estimated_positives:,.0f} documents are like your examples "
            f"(90% interval {low:,.0f} to {high:,.0f}), a lower bound on the topic."
        )
    if (estimated := topic.estimated) and not topic.audit:
        lines.append(
            f"Estimated precision {estimated.precision:.0%}, recall {estimated.recall:.0%}."
        )
    return [*lines, "Top terms: " + ", ".join(list(topic.top_terms)[:_TERMS_IN_SUMMARY])]


def summarize_terms(console: Console, result: TermsResult) -> None:
    console.say("", counts_line(result.counts))
    for name, topic in result.topics.items():
        rows = [(term, f"{chi2:,.1f}") for term, chi2 in topic.top_terms.items()]
        console.table(f"{name}: the terms most typical of the examples", ("term", "χ²"), rows)


def summarize_evaluation(console: Console, result: EvaluationResult) -> None:
    console.say("", counts_line(result.counts), result.protocol)
    methods = result.methods
    measures = {"precision": "precision", "recall": "recall", "f": "F", "mean_f": "mean of F"}
    rows = [
        [name, *(f"{getattr(each, key):.3f}" for each in methods.values())]
        for key, name in measures.items()
    ]
    console.table("Table 1: precision, recall and F", ["", *methods], rows)
    rows = [
        [name, str(each.examples), f"{each.negatives:,.1f}"]
        for name, each in methods.items()
        if each.negatives is not None
    ]
    if rows:
        console.table("Table 2: training documents", ["", "positives", "negatives"], rows)
    for name, sweep in zip("αN", result.sweeps.values(), strict=True):
        rows = [
            [f"{each.value:g}", *(f"{getattr(each, key):.3f}" for key in Measures._fields)]
            for each in sweep
        ]
        if rows:
            console.table(f"hard-soft by {name}", [name, "precision", "recall", "F"], rows)


def summarize_tokens(console: Console, result: TokenizeResult) -> None:
    console.say("", counts_line(result.counts))
