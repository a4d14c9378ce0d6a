"""The pages as headless Chromium lays them out."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from tests.report.records import classify, evaluate, everywhere, page_of, score, topic

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --dump-dom""".split()  # noqa: SIM905
MARKUP = "<u>x</u><script>document.title = 'ran'</script>"

# A report may run no script, so it is measured from a page that frames it.
MEASURE = """<meta charset="utf-8"><script>
onload = () => document.body.textContent = JSON.stringify(Object.fromEntries(
  [...document.querySelectorAll("iframe")].map(frame => {
    const page = frame.contentDocument, all = query => [...page.querySelectorAll(query)];
    all("details").forEach(each => each.open = true);
    const spills = text => {
      const inner = text.getBoundingClientRect();
      const outer = text.closest("svg").getBoundingClientRect();
      return inner.left < outer.left - 1 || inner.right > outer.right + 1
        || inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1;
    };
    return [frame.id, {
      title: page.title,
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      charts: all("svg").map(each => each.getBoundingClientRect().width),
      clipped: all("svg text").filter(spills).map(each => each.textContent),
      unpainted: all("svg path").map(each => frame.contentWindow.getComputedStyle(each))
        .filter(style => style.stroke == "none" && style.fill == "none").length,
      marks: all("mark").map(each => [each.textContent, each.closest("[lang]").lang]),
      foreign: all("u, script, link, [src], [href]:not([href^='#'])").length,
      text: page.body.innerText,
    }];
  })));
</script>"""


def pages():
    """By name, each page and the width of its window."""
    return {
        "classify": (page_of(classify()), 1280),
        "narrow": (page_of(classify(topic(), topic())), 420),
        "many": (page_of(classify(*[topic()] * 28)), 1280),
        "score": (page_of(score()), 1280),
        "evaluate": (page_of(evaluate()), 1280),
        "long": (page_of(everywhere("w" * 160)[1]), 1280),
        "markup": (page_of(everywhere(MARKUP)[1]), 1280),
        "unescaped": (page_of(classify()).replace("<main>", f"<main>{MARKUP}"), 1280),
    }


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    frames = [
        f'<iframe id="{name}" width="{width}" srcdoc="{html.escape(page)}"></iframe>'
        for name, (page, width) in pages().items()
    ]
    (folder / "frames.html").write_text(MEASURE + "".join(frames), encoding="utf-8")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    profile, address = f"--user-data-dir={folder / 'profile'}", (folder / "frames.html").as_uri()
    command = [CHROMIUM, *FLAGS, *as_root, profile, address]
    shown = subprocess.run(command, capture_output=True, check=True, timeout=180, encoding="utf-8")
    return json.loads(html.unescape(re.search("<body>(.*)</body>", shown.stdout, re.S)[1]))


@pytest.mark.parametrize(
    ("name", "charts"),
    [("classify", 3), ("narrow", 6), ("many", 84), ("score", 3), ("evaluate", 2), ("long", 3)],
)
def test_the_page_fits_its_window_and_its_charts_are_drawn(seen, name, charts):
    page = seen[name]
    assert page["overflow"] == 0
    assert len(page["charts"]) == charts
    assert min(page["charts"]) > 300
    assert page["clipped"] == []
    assert page["unpainted"] == 0


def test_clue_words_are_marked_in_their_language(seen):
    assert seen["classify"]["marks"][:2] == [["Comet", "en"], ["彗星", "ja"]]


def test_markup_is_shown_as_text_and_nothing_is_loaded(seen):
    assert MARKUP in seen["markup"]["text"]
    assert seen["markup"]["foreign"] == 0


def test_the_policy_would_stop_a_script(seen):
    assert seen["unescaped"]["foreign"] == 2
    assert seen["unescaped"]["title"] == "pulib classify"
