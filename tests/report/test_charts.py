import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pulib.record.scores import Curve, GroupCounts, Histogram
from pulib.report import charts
from pulib.report.groups import breakdown


def path(chart, style):
    """The points of a line, in pixels."""
    found = ElementTree.fromstring(chart).find(f".//g[@class='{style}']/path")
    numbers = [float(each) for each in re.findall(r"-?[\d.]+", found.get("d"))]
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def tick(chart, side, label):
    """Where an axis has this label."""
    ticks = ElementTree.fromstring(chart).findall(f".//g[@class='axis {side}']/g/text")
    (found,) = [each for each in ticks if each.text == label]
    return float(found.get("x" if side == "bottom" else "y"))


def test_points_and_the_rule_stand_at_their_labels():
    series = {"one": [(0, 0), (4, 1)], "two": [(1, 0.25), (3, 0.5)]}
    chart = charts.lines(series, "N", shares=True, rule=("Chosen", 2))
    assert path(chart, "line series-1") == [
        (tick(chart, "bottom", "1"), tick(chart, "left", "25%")),
        (tick(chart, "bottom", "3"), tick(chart, "left", "50%")),
    ]
    assert f'class="rule" d="M {tick(chart, "bottom", "2")} 0' in chart


def test_histogram_columns_reach_their_counts_on_the_log_scale():
    counts = Histogram(edges=[0, 2, 4], corpus=[1000, 10], examples=[0, 1])
    chart = charts.histogram(counts, 2)
    heights = [tick(chart, "left", label) for label in ("0", "1k", "1k", "10", "10", "0")]
    assert [y for _, y in path(chart, "area corpus")] == heights
    assert (tick(chart, "bottom", "4"), tick(chart, "left", "1")) in path(chart, "area examples")


def test_the_curve_shares_the_histograms_axis():
    curve = Curve(f1=[], thresholds=[-9, 0, 4, 9], precision=[0, 0.5, 1, 1], recall=[1, 1, 0, 0])
    chart = charts.precision_and_recall(curve, [0, 2, 4], None)
    histogram = charts.histogram(Histogram(edges=[0, 2, 4], corpus=[1, 1], examples=[0, 0]), None)
    assert path(chart, "line series-0") == [
        (tick(histogram, "bottom", "0"), tick(chart, "left", "50%")),
        (tick(histogram, "bottom", "4"), tick(chart, "left", "100%")),
    ]


def test_names_stay_text():
    name = '<a b="c">&'
    chart = ElementTree.fromstring(charts.lines({name: [(0, 1)]}, name, name))
    assert list(chart.itertext()).count(name) == 3


@pytest.mark.parametrize("points", [[], [(1, None)], [(1, None), (2, 0), (3, None)]])
def test_missing_values_are_not_drawn(points):
    chart = charts.lines({"f": points}, "N")
    assert chart.count("<circle") == sum(y is not None for _, y in points)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6)), min_size=1, max_size=4))
def test_any_points_fall_inside_the_picture(points):
    chart = charts.lines({"f": points}, "N")
    box = ElementTree.fromstring(chart).find("svg").get("viewBox")
    left, top, width, height = map(float, box.split())
    for x, y in path(chart, "line series-0"):
        assert left < x < left + width
        assert top < y < top + height


def test_a_long_column_keeps_the_values_that_matter_and_sums_the_rest():
    corpus = {f"paper {number:02}": 100 for number in range(20)} | {"rare": 1}
    found = breakdown(GroupCounts(corpus=corpus, flagged={"paper 19": 4}, examples={"rare": 2}))
    assert found.labels[:2] == ["paper 19", "rare"]
    assert found.labels[-1] == "(11 others)"
    assert found.counts["corpus"] == [100, 1, *[100] * 8, 1100]
    assert found.shares["examples"] == [0, 1, *[0] * 9]


def test_many_months_make_a_timeline_and_blank_examples_are_left_out():
    corpus = {f"2026-{month:02}": 1 for month in range(12, 0, -1)} | {"": 1}
    found = breakdown(GroupCounts(corpus=corpus, flagged={}, examples={"": 30}))
    assert found.is_timeline
    assert found.labels[:3] == ["(blank)", "2026-01", "2026-02"]
    assert list(found.counts) == ["corpus"]
