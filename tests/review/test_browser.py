"""The review page in a real browser."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.review.sittings import MARKUP, ODD, answers_in, rows_in, served, sitting_on

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")

FLAGS = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync""".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def tab(browser):
    """A tab, which must ask nothing of any other machine, and meet no script error."""
    hosts, errors = set(), []
    with browser.new_context() as context:
        context.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        context.on("weberror", lambda failure: errors.append(failure.error))
        yield context.new_page()
    assert hosts <= {"127.0.0.1"}
    assert not errors


@pytest.fixture
def sheet(tmp_path):
    return tmp_path / "answers.xlsx"


@pytest.fixture
def page(tab, sheet):
    with served(sitting_on(sheet)) as address:
        tab.goto(address)
        yield tab


def shown(page):
    return page.inner_text("#id")


@contextmanager
def moving_on(page):
    """Gives the document that is shown first."""
    yield (before := shown(page))
    expect(page.locator("#id", has_text=before)).to_have_count(0)


def press(page, key):
    with moving_on(page) as before:
        page.keyboard.press(key)
    return before


def search(page, word):
    page.keyboard.press("/")
    page.keyboard.type(word)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_keys_and_buttons_answer_and_undo_and_a_reload_loses_nothing(page, sheet):
    first, second = press(page, "y"), press(page, "n")
    with moving_on(page) as third:
        page.get_by_role("button", name="Skip").click()
    assert answers_in(sheet) == {first: True, second: False, third: "?"}
    fourth = shown(page)
    page.reload()
    assert shown(page) == fourth
    expect(page.locator("#tally")).to_contain_text("1 yes · 1 no · 1 skipped")
    expect(page.locator("#confirmed")).to_have_text("1")
    expect(page.locator("aside svg")).to_be_visible()
    press(page, "u")
    with moving_on(page):
        page.get_by_role("button", name="Undo").click()
    assert shown(page) == second
    assert answers_in(sheet) == {first: True, second: None, third: None}


def test_keys_work_under_an_input_method_and_a_held_key_answers_once(page, sheet):
    keyboard = page.context.new_cdp_session(page)
    for key, code in [("Process", "KeyY"), ("ｎ", "KeyN"), ("ん", "KeyY")]:
        with moving_on(page):
            event = {"type": "rawKeyDown", "key": key, "code": code, "windowsVirtualKeyCode": 229}
            keyboard.send("Input.dispatchKeyEvent", event)
    with moving_on(page):
        page.keyboard.down("n")
    for _ in range(5):
        page.keyboard.down("n")
    page.keyboard.up("n")
    page.keyboard.press("Control+y")
    press(page, "s")
    assert list(answers_in(sheet).values()) == [True, False, True, False, "?"]


def test_a_second_tab_follows_the_first(page, sheet):
    other = page.context.new_page()
    other.goto(page.url)
    first = press(page, "y")
    expect(other.locator("#id")).to_have_text(shown(page))
    second = press(other, "n")
    assert answers_in(sheet) == {first: True, second: False}


def test_an_answer_is_changed_in_the_list(page, sheet):
    first, second = press(page, "y"), press(page, "y")
    with page.expect_navigation():
        page.keyboard.press("a")
    no = page.locator("li", has_text=first).get_by_role("button", name="No")
    no.click()
    expect(no).to_have_attribute("aria-pressed", "true")
    assert answers_in(sheet) == {first: False, second: True}
    page.keyboard.press("u")
    expect(no).to_have_attribute("aria-pressed", "false")
    assert answers_in(sheet) == {first: True, second: True}


def test_a_search_leads_through_its_matches_and_typing_answers_nothing(page, sheet):
    search(page, "Milky way")
    matches = page.locator("li").count()
    with page.expect_navigation():
        page.locator("li a").first.click()
    expect(page.locator("mark", has_text="Milky Way").first).to_be_visible()
    for _ in range(matches):
        press(page, "y")
    expect(page.locator("li [aria-pressed=true]")).to_have_count(matches)
    assert [row.purpose for row in rows_in(sheet)] == ["picked"] * matches
    assert all("Milky Way" in row.text for row in rows_in(sheet))


def test_topics_and_orders_are_switched(page, sheet):
    for key in "tb":
        with page.expect_navigation():
            page.keyboard.press(key)
    expect(page.locator(".switch [aria-current]")).to_have_text("Best first")
    expect(page.locator(".text [lang=ja] mark").first).to_be_visible()
    press(page, "y")
    assert rows_in(sheet)[0].topic == page.inner_text(".question b") != "astronomy"


def test_text_that_looks_like_markup_stays_text(page):
    search(page, "<i>zebra")
    expect(page.locator("h1")).to_have_text("1 document holds <i>zebra")
    expect(page.locator("li")).to_contain_text(MARKUP)
    with page.expect_navigation():
        page.locator("li a").click()
    assert (shown(page), page.inner_text("h1")) == (ODD["id"], "<i>zebra</i>")
    assert page.inner_text(".text").strip() == MARKUP
    assert page.locator("main :is(img, script, i, dd b)").count() == 0
    assert page.title() != "ran"


def test_it_ends_with_the_commands_and_the_finds_even_if_it_cannot_learn(tab, sheet, tmp_path):
    with served(sitting := sitting_on(sheet, size=3, learns=False)) as address:
        tab.goto(address)
        expect(tab.locator("#advice")).to_contain_text("the ranking stays as it is")
        ids = [press(tab, key) for key in "ynnn"]
        expect(tab.locator("h1")).to_have_text("Nothing is left to ask")
        assert tab.inner_text("pre") == sitting.commands[0]
        with tab.expect_download() as download:
            tab.get_by_text("Download found.xlsx").click()
        download.value.save_as(found := tmp_path / "found.xlsx")
    rows = openpyxl.load_workbook(found).active.values
    assert [row[0] for row in rows if row[1] == "astronomy"] == ids[:1]


@contextmanager
def killed_afterwards(sheet):
    command = [sys.executable, "-m", "tests.review.sittings", sheet]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], text=True, **pipes) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


def test_a_kill_loses_nothing_and_the_page_says_so_and_resumes(tab, sheet):
    with killed_afterwards(sheet) as address:
        tab.goto(address)
        expected = {press(tab, key): key == "y" for key in "yny"}
    unsaved = shown(tab)
    tab.keyboard.press("y")
    expect(tab.get_by_role("alert")).to_contain_text("has stopped")
    assert (shown(tab), answers_in(sheet)) == (unsaved, expected)
    with served(sitting_on(sheet)) as address:
        tab.goto(address)
        expect(tab.locator("#confirmed")).to_have_text("2")
        expected[press(tab, "n")] = False
    assert len(expected) == 4
    assert answers_in(sheet) == expected


def test_it_needs_the_key_and_refuses_another_host_or_origin(page, sheet):
    address, port = page.url.partition("?")[0], urlsplit(page.url).port
    form = {"reply": "yes", "document": page.get_attribute("button.yes", "data-document")}

    def status(url=address, **headers):
        return page.request.post(f"{url}answer", form=form, headers=headers).status

    root = f"http://127.0.0.1:{port}/"
    assert [status(root), status(f"{root}{'0' * 32}/"), status(f"{root}é/")] == [403] * 3
    assert status(Host=f"example.test:{port}") == 403
    assert {status(Origin=each) for each in ("null", "http://127.0.0.1:1", "http://a.test")} == {
        403
    }
    assert not sheet.exists()
    assert status(Host=f"localhost:{port}", Origin=f"http://localhost:{port}") == 200
    for wrong in ("topic=9", "view=x", "start=-1", "document=x"):
        assert page.request.get(f"{address}?{wrong}").status == 400
    assert page.goto(root).status == 403
    assert "whole address" in page.inner_text("body")
