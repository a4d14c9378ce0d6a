"""The few lines that each command prints when it is done."""

from pulib.learn.evaluation import Measures
from pulib.record.evaluation import EvaluationResult
from pulib.record.scores import ScoresResult, TopicResult
from pulib.record.terms import TermsResult
from pulib.record.tokens import TokenizeResult
from pulib.report.figures import agreement, besides, bounded, outlook, percent, size, uncounted
from pulib.runs.console import Console
from pulib.runs.counts import counts_line

_TERMS_IN_SUMMARY = 8


def summarize_scores(console: Console, result: ScoresResult) -> None:
    console.say("", counts_line(result.counts))
    for name, topic in result.topics.items():
        first, *rest = topic_lines(topic)
        console.say("", f"{name}: {first}", *(f"  {line}" for line in rest))


def topic_lines(topic: TopicResult) -> list[str]:
    if topic.is_uncounted:
        lines = [uncounted(topic)]
    elif not topic.total:
        lines = [f"{topic.flagged:,} flagged, from {topic.examples:,} examples."]
    else:
        lines = [
            f"{size(topic.total, topic.leads_with_range)} on the topic"
            + (f", besides {besides(topic)}." if besides(topic) else "."),
            f"{topic.flagged:,} flagged{_quality(topic)}. Ranges are 90% intervals.",
        ]
    terms = "Top terms: " + ", ".join(list(topic.top_terms)[:_TERMS_IN_SUMMARY])
    return [
        *lines,
        *outlook(topic),
        *_audit_lines(topic),
        *_embedding_lines(topic),
        topic.refusal or terms,
    ]


def _quality(topic: TopicResult) -> str:
    quality = topic.estimated
    if not (topic.flagged and quality and quality.precision_interval and quality.recall_interval):
        return ""
    precision = bounded((quality.precision, *quality.precision_interval), percent)
    recall = bounded((quality.recall, *quality.recall_interval), percent)
    return f", with precision {precision} and recall {recall}"


def _embedding_lines(topic: TopicResult) -> list[str]:
    if (weight := topic.embedding_weight) is None:
        return []
    if not weight:
        return ["The embeddings say nothing of this topic, so only the words count."]
    return [f"The embeddings count beside the words, at {weight:.0%} of their full weight."]


def _audit_lines(topic: TopicResult) -> list[str]:
    if not (audit := topic.audit):
        return []
    measured = [f"{bounded(audit.total)} on the topic"] if audit.total else []
    for name, figure in (("precision", audit.precision), ("recall", audit.recall)):
        measured += [f"{name} {bounded(figure, percent)}"] if figure else []
    lines = [f"Measured on {audit.rows:,} audit rows: {', '.join(measured)}."]
    return [*lines, agreement(topic)] if topic.total else lines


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
