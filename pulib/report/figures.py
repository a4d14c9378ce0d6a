"""Numbers as a reader would write them. A missing one is a dash."""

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
