"""Numbers as a reader would write them, in the report and the summary alike."""

from collections.abc import Callable

from pulib.record.scores import Bounded, TopicResult

MISSING = "–"


def number(value: float | None) -> str:
    """
    >>> number(1195.4), number(None)
    ('1,195', '–')
    """
    return MISSING if value is None else f"{value:,.0f}"


def decimal(value: float | None, places: int = 2) -> str:
    """
    >>> decimal(0.3233), decimal(-0.0001, 3)
    ('0.32', '0.000')
    """
    return MISSING if value is None else f"{value:z,.{places}f}"


def percent(share: float | None, places: int = 0) -> str:
    """Rounding never turns "nearly all" into "all", nor "a few" into "none".

    >>> [percent(share) for share in (0, 0.002, 0.893, 0.9999, 1)]
    ['0%', '<1%', '89%', '>99%', '100%']
    """
    if share is None:
        return MISSING
    step = 0.01 / 10**places
    if 0 < share <= step / 2:
        return f"<{step:.{places}%}"
    if 1 - step / 2 <= share < 1:
        return f">{1 - step:.{places}%}"
    return f"{share:.{places}%}"


def span(figure: Bounded, form: Callable[[float], str] = number) -> str:
    """
    >>> span((5, 2, 1900)), span((1, 1, 1), percent)
    ('2 to 1,900', '100%')
    """
    return " to ".join(dict.fromkeys(map(form, figure[1:])))


def bounded(figure: Bounded, form: Callable[[float], str] = number) -> str:
    """
    >>> bounded((0.7, 0.5, 0.9), percent), bounded((17, 17, 17))
    ('70% (50% to 90%)', '17')
    """
    value, interval = form(figure[0]), span(figure, form)
    return value if value == interval else f"{value} ({interval})"


def size(total: Bounded, as_range: bool) -> str:
    """
    >>> size((520, 180, 1900), True), size((520, 470, 590), False), size((1, 1, 1), False)
    ('180 to 1,900 documents', 'about 520 documents (470 to 590)', '1 document')
    """
    count, interval = number(total[0]), span(total)
    if as_range or count in (interval, "0"):
        return f"{interval} document{'s' * (interval != '1')}"
    return f"about {count} document{'s' * (count != '1')} ({interval})"


def besides(topic: TopicResult) -> str:
    """The examples that a count leaves out. Of new documents, only those that are among them."""
    count = topic.examples if topic.scored_examples is None else topic.scored_examples
    if not count:
        return ""
    if count < topic.examples:
        return f"{count:,} of your examples"
    return f"your {topic.examples:,} example{'s' * (topic.examples != 1)}"


def uncounted(topic: TopicResult) -> str:
    yes = topic.reviewed.yes if topic.reviewed else 0
    more = f", and {number(topic.flagged - yes)} flagged by --top" if topic.flagged > yes else ""
    return f"The count is unknown so far, with {number(yes) if yes else 'none'} confirmed{more}."


def outlook(topic: TopicResult) -> list[str]:
    """What the answers have done, and what more of them would."""
    lines, answers, unread = [], topic.reviewed, topic.unread_positives
    if answers and answers.yes + answers.no:
        lines.append(f"You answered {answers.yes:,} yes and {answers.no:,} no.")
        if unread:
            left = size(unread, topic.leads_with_range) if unread[2] >= 0.5 else "nothing"
            lines[0] += f" Still unread on the topic: {left}."
    if topic.is_uncounted:
        lines.append(
            "The documents are ranked. To count them, answer a sheet from `pulib review`: it takes "
            "about 20 answers, with 5 of them yes."
        )
    elif topic.settled and not topic.contradicted:
        lines.append("More answers are unlikely to change the result.")
    elif unread:
        sheet = "a sheet" if topic.leads_with_range else "another sheet"
        lines.append(f"To narrow the ranges, answer {sheet} from `pulib review`.")
    return lines


def agreement(topic: TopicResult) -> str:
    """Of an estimate with its audit."""
    if wrong := topic.contradicted:
        return f"The audit rules out the estimated {' and '.join(wrong)}. Go by the audit."
    return "The estimates agree with the audit, within their intervals."
