"""What the page shows at each address."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple
from urllib.parse import urlencode

import numpy as np
from pydantic import TypeAdapter, ValidationError
from werkzeug.exceptions import BadRequest

from pulib.errors import InputError
from pulib.formats.sheet import SheetRow
from pulib.learn.block import Label
from pulib.learn.questions import Order
from pulib.report import figures
from pulib.report.page import templates_of
from pulib.review.page.desk import Desk
from pulib.review.page.progress import Progress
from pulib.review.page.shelf import Card
from pulib.text.normalize import normalize
from pulib.text.query import query_pattern

_LISTED = 50
_WRAPPED = 100  # Characters in a line.
_EXCERPT, _BEFORE_MATCH = 170, 24  # Characters.
_GIVEN = {
    Label.EXAMPLE: "an example",
    Label.NEGATIVE: "a known negative",
    Label.YES: "yes in an earlier sheet",
    Label.NO: "no in an earlier sheet",
}

_TEMPLATES = templates_of(__package__)
_TEMPLATES.filters["shares"] = partial(figures.span, form=figures.percent)


@dataclass(frozen=True)
class Sitting:
    desk: Desk
    commands: list[str]  # Those that apply the answers, as a shell takes them.
    order: Order = "teach"
    words: Sequence[str] = ()  # The run's --word.
    fixed: str = ""  # Why the model is not refitted.


@dataclass(frozen=True)
class Place:
    """It is all in the address, so that a reload and the back button work."""

    topic: int = 0
    order: Order = "teach"
    view: Literal["ask", "read", "answers", "search", "finish"] = "ask"
    q: str = ""
    document: int | None = None  # The digest of what `read` shows.
    start: int = 0  # Of a list.

    @staticmethod
    def parse(arguments: Mapping[str, str], sitting: Sitting) -> "Place":
        try:
            place = _PLACE.validate_python({"order": sitting.order, **dict(arguments.items())})
        except ValidationError:
            raise BadRequest from None
        if not 0 <= place.topic < len(sitting.desk.topics) or place.start < 0:
            raise BadRequest
        return place

    @staticmethod
    def digest(typed: str) -> int:
        if not re.fullmatch(r"-?[0-9]{1,19}", typed):
            raise BadRequest
        return int(typed)

    @property
    def address(self) -> str:
        return "?" + urlencode({name: value for name, value in vars(self).items() if value})

    def link(self, **changes: Any) -> str:
        """To another place, with the same topic and order unless they change."""
        return replace(Place(self.topic, self.order), **changes).address


_PLACE = TypeAdapter(Place)


class Shown(NamedTuple):
    """A document as it is shown."""

    digest: int
    card: Card
    reply: str  # yes, no, skip or nothing.
    given: str  # What it is to the run, if it takes no answer.
    flagged: bool
    words: list[str]


class View:
    def __init__(self, sitting: Sitting, place: Place) -> None:
        self.sitting, self.place, self.desk = sitting, place, sitting.desk
        self.topic, self.trouble = self.desk.topics[place.topic], ""
        try:
            self.desk.refresh()
        except InputError as error:
            self.trouble = str(error)

    def page(self) -> str:
        return _TEMPLATES.get_template("page.html").render(view=self, parts=self.parts())

    def parts(self) -> dict[str, Any]:
        context = {"view": self, "place": self.place, "link": self.place.link}
        main = "document" if self.place.view in ("ask", "read") else self.place.view
        return {
            "main": _TEMPLATES.get_template(f"{main}.html").render(context),
            "side": _TEMPLATES.get_template("side.html").render(context),
            "address": self.place.address,
            "learning": self.progress.learning,
        }

    def after_answer(self) -> "View":
        """A search goes on to its next unread match. A list stays where it is."""
        place = self.place
        if place.view == "read":
            unread = (row for row in self.matches if self._is_unread(row))
            following = next((int(self.desk.shelf.digests[row]) for row in unread), None)
            back: Any = "read" if following else "search" if place.q else "answers"
            place = replace(place, view=back, document=following)
        return View(self.sitting, place)

    @cached_property
    def progress(self) -> Progress:
        return Progress.of(self.desk, self.topic)

    @cached_property
    def document(self) -> Shown | None:
        digest = self.place.document
        if self.place.view == "ask":
            digest = self.desk.question(self.topic, self.place.order)
        return None if digest is None else self._entry(digest, explained=True)

    @cached_property
    def read(self) -> list[SheetRow]:
        """The latest first."""
        return [row for row in reversed(self.desk.sheet.of(self.topic.name)) if row.is_read]

    @cached_property
    def matches(self) -> list[int]:
        if not normalize(self.place.q):
            return []
        return self.desk.matches(self.topic, query_pattern([self.place.q])).tolist()

    @cached_property
    def tally(self) -> Counter[str]:
        return Counter(map(_reply, self.read))

    def listed(self) -> tuple[list[Shown], list[int | None]]:
        """A screenful of answers or matches, and where those before and after it start."""
        digests = [row.digest for row in self.read]
        if self.place.view == "search":
            digests = self.desk.shelf.digests[self.matches].tolist()
        start, end = self.place.start, self.place.start + _LISTED
        around = [max(start - _LISTED, 0) if start else None, end if end < len(digests) else None]
        return list(filter(None, map(self._entry, digests[start:end]))), around

    def paragraphs(self, text: str) -> list[list[str]]:
        """Each as its lines. Where no line is long, the breaks are only a typist's wrapping."""
        lines = text.splitlines()
        if max(map(len, lines), default=0) > _WRAPPED:
            return [[line] for line in lines if line.strip()]
        return [each.splitlines() for each in re.split(r"\n\s*\n", text) if each.strip()]

    def excerpt(self, text: str) -> str:
        """Around the word that was searched for, or else the start."""
        text = " ".join(text.split())
        match = re.search(re.escape(self.place.q.strip()), text, re.IGNORECASE)
        start = match.start() - _BEFORE_MATCH if match and match.start() > 2 * _BEFORE_MATCH else 0
        end = start + _EXCERPT
        return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))

    def _is_unread(self, row: int) -> bool:
        digest = int(self.desk.shelf.digests[row])
        return not (self.desk.row(self.topic, digest) or self.desk.is_given(self.topic, digest))

    def _entry(self, digest: int, explained: bool = False) -> Shown | None:
        desk, topic, standing = self.desk, self.topic, self.topic.standing
        if not (card := desk.card(topic, digest)):
            return None
        row, marks = desk.shelf.row_of.get(digest), [normalize(self.place.q)]
        given, flagged = "", row is not None and bool(standing.flagged[row])
        if row is not None and desk.is_given(topic, digest):
            given = _GIVEN[Label(desk.shelf.given[row, topic.number])]
        if row is not None and explained:
            marks += [*map(normalize, self.sitting.words)]
            marks += desk.model.words(standing.ranking, standing.marked_weights, np.array([row]))[0]
        marks = [word for word in dict.fromkeys(marks) if word and word in card.searchable]
        return Shown(digest, card, _reply(desk.row(topic, digest)), given, flagged, marks)


def _reply(row: SheetRow | None) -> str:
    if row is None or row.answer is None:
        return "skip" if row and row.unsure else ""
    return "yes" if row.answer else "no"
