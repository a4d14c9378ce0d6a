"""Inline SVG charts. leather lays out the axes and the marks; style.css colours them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from xml.etree import ElementTree

import leather
from markupsafe import Markup

from pulib.record.base import RecordPart
from pulib.record.scores import Curve, Histogram
from pulib.report import words

Point = tuple[float, float | None]  # A line has a gap where y is None.

_WIDTH, _HEIGHT = 410, 170  # Of the area inside the axes.
_LEFT, _TOP, _RIGHT, _BOTTOM = 50, 28, 26, 48
_COLOURS = 6  # style.css has series-0 to series-5.
_MOST_LABELS = 6


class _Scale(leather.Linear):
    def __init__(self, values: Iterable[float]) -> None:
        ends = sorted(values) or [0]
        margin = 0.5 if math.isclose(ends[0], ends[-1], abs_tol=1e-3) else 0
        super().__init__(round(ends[0] - margin, 4), round(ends[-1] + margin, 4))

    def project(self, value: float, range_min: float, range_max: float) -> float:
        """To a tenth of a pixel: 28 digits of each coordinate would double the page's size."""
        return round(float(super().project(value, range_min, range_max)), 1)

    def format_tick(self, value: float, index: int, count: int) -> str:
        return f"{float(value):,.10g}"


class _ExactScale(_Scale):
    """Ends where the data ends, and is labelled as told."""

    def __init__(self, high: float, labels: Mapping[float, str]) -> None:
        self.high, self.labels = high, labels

    def project(self, value: float, range_min: float, range_max: float) -> float:
        return round(range_min + (range_max - range_min) * value / self.high, 1)

    def ticks(self) -> list[float]:
        return list(self.labels)

    def format_tick(self, value: float, index: int, count: int) -> str:
        return self.labels[value]


class _Plot:
    def __init__(self, x: _Scale, y: _Scale, x_name: str, y_name: str) -> None:
        self.x, self.y, self.x_name = x, y, x_name
        self.legend: dict[str, str] = {}
        box = f"{-_LEFT} {-_TOP} {_LEFT + _WIDTH + _RIGHT} {_TOP + _HEIGHT + _BOTTOM}"
        self.svg = ElementTree.Element("svg", viewBox=box, role="img")
        self.svg.append(leather.Axis().to_svg(_WIDTH, _HEIGHT, y, "left"))
        self.svg.append(leather.Axis().to_svg(_WIDTH, _HEIGHT, x, "bottom"))
        self._write(x_name, "x-name", _WIDTH / 2, _HEIGHT + 42)
        self._write(y_name, "y-name", -_LEFT, -14)

    def draw(self, name: str, points: Sequence[Point], style: str, dots: bool = False) -> None:
        if all(y is None for _, y in points):
            return
        self.legend[name] = style
        shapes = [leather.Line("none"), *([leather.Dots("none")] if dots else [])]
        for shape in shapes:
            marks = shape.to_svg(_WIDTH, _HEIGHT, self.x, self.y, leather.Series(points), None)
            marks.set("class", style)
            self.svg.append(marks)

    def rule(self, name: str, value: float | None) -> None:
        if value is not None:
            x = self.x.project(value, 0, _WIDTH)
            ElementTree.SubElement(self.svg, "path", {"class": "rule", "d": f"M {x} 0 V {_HEIGHT}"})
            self.legend[f"{name} {round(value, 2):zg}"] = "rule"

    def html(self) -> Markup:
        self.svg.set("aria-label", f"{', '.join(self.legend)}, by {self.x_name}")
        keys = Markup().join(
            Markup('<li><i class="{}"></i>{}</li>').format(style, words.text(name))
            for name, style in self.legend.items()
        )
        # ElementTree escapes all text and attributes.
        svg = Markup(ElementTree.tostring(self.svg, encoding="unicode"))
        return Markup('<div class="chart"><ul class="legend">{}</ul>{}</div>').format(keys, svg)

    def _write(self, text: str, style: str, x: float, y: float) -> None:
        place = {"class": style, "x": str(x), "y": str(y)}
        ElementTree.SubElement(self.svg, "text", place).text = text


def lines(
    series: Mapping[str, Iterable[Point]],
    x_name: str,
    y_name: str = "",
    *,
    shares: bool = False,
    dots: bool = True,
    rule: tuple[str, float | None] = ("", None),
) -> Markup:
    """A line of (x, y) for each name. `shares` runs y from 0 to 100%; `rule` marks a named x."""
    drawn = {name: list(points) for name, points in series.items()}
    xs = [x for points in drawn.values() for x, _ in points]
    ys = [y for points in drawn.values() for _, y in points if y is not None]
    y = _share_scale(1) if shares else _Scale([0, *ys] if any(ys) else [0, 1])
    plot = _Plot(_Scale(xs if rule[1] is None else [*xs, rule[1]]), y, x_name, y_name)
    for number, (name, points) in enumerate(drawn.items()):
        plot.draw(name, points, f"line series-{number % _COLOURS}", dots)
    plot.rule(*rule)
    return plot.html()


def against(rows: Sequence[RecordPart], x: str, y: str) -> list[Point]:
    """Two fields of each row as a line's points, from left to right."""
    return sorted(((getattr(row, x), getattr(row, y)) for row in rows), key=lambda point: point[0])


def precision_and_recall(curve: Curve, scores: list[float], threshold: float | None) -> Markup:
    """Over the span of `scores`, so that it lines up with their histogram."""
    x = _Scale(scores)
    low, *_, high = x.ticks()
    plot = _Plot(x, _share_scale(1), "Threshold", "Estimated")
    for number, name in enumerate(("precision", "recall")):
        points = zip(curve.thresholds, getattr(curve, name), strict=True)
        shown = [point for point in points if low <= point[0] <= high]
        plot.draw(name.capitalize(), shown, f"line series-{number}")
    plot.rule("Threshold", threshold)
    return plot.html()


def histogram(counts: Histogram, threshold: float | None) -> Markup:
    """On a log scale, or a rare topic would vanish beside the rest of the corpus."""
    tallest = max(*counts.corpus, *counts.examples, 10)
    powers = [10**power for power in range(int(math.log10(tallest)) + 1)]
    labels = {math.log1p(count): _brief(count) for count in (0, *powers)}
    y = _ExactScale(math.log1p(tallest) * 1.04, labels)
    plot = _Plot(_Scale(counts.edges), y, "Score", "Documents (log scale)")
    for name, key in ("Corpus", "corpus"), ("Your examples", "examples"):
        if any(getattr(counts, key)):
            plot.draw(
                name, _steps(counts.edges, map(math.log1p, getattr(counts, key))), f"area {key}"
            )
    plot.rule("Threshold", threshold)
    return plot.html()


def timeline(months: list[str], shares: Mapping[str, list[float]]) -> Markup:
    """`shares` holds those of corpus, flagged and examples that have any documents."""
    every = math.ceil(len(months) / _MOST_LABELS)
    x = _ExactScale(len(months), {i + 0.5: months[i] for i in range(0, len(months), every)})
    plot = _Plot(x, _share_scale(max(map(max, shares.values()))), "Month", "Share of each group")
    for key, values in shares.items():
        style = "line" if key == "flagged" else "area"
        plot.draw(key.capitalize(), _steps(range(len(months) + 1), values), f"{style} {key}")
    return plot.html()


def _share_scale(high: float) -> _Scale:
    step = next(step for step in (1, 2, 5, 10, 25) if high * 100 <= step * 4 or step == 25)
    ticks = range(0, math.ceil(high * 100 / step) * step + 1, step)
    return _ExactScale(ticks[-1] / 100, {tick / 100: f"{tick}%" for tick in ticks})


def _steps(edges: Iterable[float], heights: Iterable[float]) -> list[Point]:
    """The outline of adjoining columns."""
    bins = zip(pairwise(edges), heights, strict=True)
    outline: list[Point] = [(x, height) for ends, height in bins for x in ends]
    return [(outline[0][0], 0), *outline, (outline[-1][0], 0)]


def _brief(power_of_ten: int) -> str:
    thousands, zeros = divmod(len(str(power_of_ten)) - 1, 3)
    return f"{10**zeros}{('', 'k', 'M', 'G')[thousands]}" if power_of_ten else "0"
