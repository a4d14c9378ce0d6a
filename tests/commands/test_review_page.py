"""`review --browser` from a real run, with a script in place of the reader."""

import html
import io
import re
import shlex
import shutil
import socket
from pathlib import Path

import pandas as pd
import pytest
from werkzeug.serving import BaseWSGIServer

from pulib.errors import InputError
from pulib.formats.sheet import SheetRow, write_sheet
from pulib.learn.auto import pool
from pulib.settings.review import ReviewSettings
from tests.outputs import record_in, scores_in
from tests.review.sittings import SAMPLE, answers_in


class Reader:
    def __init__(self, server, address):
        self.address, self.client = address, server.app.test_client()

    def get(self, path=""):
        return self.client.get(self.address + path)

    def answer(self, times, is_yes, order="teach"):
        page = self.get(f"?order={order}").text
        for _ in range(times):
            id_ = re.search('id="id"><bdi>(.*?)<', page)[1]
            form = {"document": re.search('data-document="(.*?)"', page)[1]}
            form["reply"] = "yes" if is_yes(id_) else "no"
            page = self.client.post(f"{self.address}answer?order={order}", data=form).json["main"]

    def count(self):
        while (parts := self.get("parts").json)["learning"]:
            pass
        return int(re.search(r'id="count">\D*(\d+)', parts["side"])[1])


@pytest.fixture
def sit(pulib, monkeypatch, capsys, tmp_path):
    """Run the command, let `read` use its page, and press Ctrl-C."""
    monkeypatch.chdir(tmp_path)

    def run(read, *arguments):
        def serve(server):
            printed = capsys.readouterr()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\w{32}/\n", printed.out)
            assert server.socket.getsockname()[0] == "127.0.0.1"
            results.append(read(Reader(server, printed.out.strip())))
            raise KeyboardInterrupt

        results = []
        capsys.readouterr()
        monkeypatch.setattr(BaseWSGIServer, "serve_forever", serve)
        lines = pulib("review", "--browser", *arguments).out.splitlines()
        return results[0], [shlex.split(each)[1:] for each in lines if each.startswith("pulib ")]

    return run


@pytest.fixture
def is_k0(articles):
    return lambda id_: articles.kind[int(id_)] == "k0"


def test_the_closing_commands_give_what_the_page_showed(sit, pulib, trained, is_k0):
    def read(reader):
        reader.answer(20, is_k0)
        return reader.count(), pd.read_excel(io.BytesIO(reader.get("found.xlsx").data))

    run = shutil.copytree(trained, "it's $a run")
    (count, found), commands = sit(read, "--run", run, "--output", "my answers.xlsx")
    for command in commands:
        pulib(*command)
    topic = record_in(Path("it's $a run-2"))["topics"]["positive"]
    assert sum(topic["reviewed"].values()) == 20
    assert topic["estimated_positives"] == pytest.approx(count, abs=0.6)
    pd.testing.assert_frame_equal(found, pd.read_excel("found.xlsx"), atol=1e-3)

    again, _ = sit(Reader.count, "--run", "it's $a run-2", "--output", "my answers.xlsx")
    assert again == count


def test_a_large_corpus_is_counted_from_its_pool_and_resumed(sit, trained, is_k0, monkeypatch):
    def read(reader):
        reader.answer(15, is_k0)
        return reader.count(), reader.get("found.csv").status_code

    monkeypatch.setattr(pool, "_DOCUMENTS", 400)
    for _ in range(2):
        (count, download), _ = sit(read, "--run", trained, "--output", "a.csv")
    assert len(answers_in(Path("a.csv"))) == 30
    assert count == pytest.approx(sum(map(is_k0, range(900))) - 30, rel=0.25)
    assert download == 404


def test_words_alone_lead_to_a_count(sit, pulib):
    def read(reader):
        before = reader.get().text
        reader.answer(30, lambda id_: labels[id_] == "astronomy")
        return before, reader.count()

    labels = pd.read_json(SAMPLE / "articles.jsonl", lines=True).set_index("id").label
    pulib("classify", "--word", "galaxy", "--unlabeled", SAMPLE / "articles.jsonl", "--output", "o")
    (before, count), _ = sit(read, "--run", "o", "--output", "a.csv")
    assert "Not known yet" in before
    assert "<mark>galaxy</mark>" in before
    assert count == pytest.approx((labels == "astronomy").sum(), rel=0.5)


def recorded_only(sit, is_yes, *arguments):
    def read(reader):
        reader.answer(3, is_yes, "best")
        return reader.get().text

    page, commands = sit(read, *arguments, "--output", "a.csv")
    assert "the ranking stays as it is" in page
    assert list(answers_in(Path("a.csv")).values()) == [True] * 3
    return page, commands


def test_a_score_run_is_asked_from_its_model(sit, pulib, trained, data, is_k0, monkeypatch):
    model, corpus = shutil.copytree(trained, "first") + "/model", data / "corpus.parquet"
    pulib("score", "--model", model, "--input", corpus, "--where", "id > 300", "--output", "day")
    monkeypatch.setattr(pool, "_DOCUMENTS", 400)
    for command in recorded_only(sit, is_k0, "--run", "day")[1]:
        pulib(*command)
    scores = scores_in(Path("day-2"))
    assert (scores.id.min(), scores.answer.count()) == (301, 3)


def test_a_run_whose_examples_have_moved_still_records(sit, pulib, data, is_k0):
    examples = Path(shutil.copy(data / "few.parquet", "few.parquet"))
    pulib("classify", "--positives", examples, "--unlabeled", data / "corpus.parquet", "--output=o")
    examples.unlink()
    assert "few.parquet does not exist" in recorded_only(sit, is_k0, "--run", "o")[0]


@pytest.mark.parametrize("method", ["auto", "hard-soft"])
def test_a_run_of_format_1_still_records(sit, method):
    run = Path(__file__).parents[1] / "stored" / "format-1" / method
    recorded_only(sit, bool, "--run", run, "--input", SAMPLE / "articles.jsonl")


@pytest.mark.parametrize(
    ("topic", "purpose", "message"),
    [("positive", "search", "a sheet of examples"), ("other", "teach", "which this run lacks")],
)
def test_a_sheet_of_other_work_is_refused(pulib, trained, tmp_path, topic, purpose, message):
    write_sheet(sheet := tmp_path / "a.csv", ".csv", [SheetRow(topic, "a", "1", purpose, 1)])
    assert (
        message in pulib("review", "--run", trained, "--browser", "--output", sheet, status=2).err
    )


def test_copies_long_texts_and_titles_come_through_a_token_store(sit, pulib, articles, is_k0):
    def read(reader):
        found = reader.get("?view=search&q=zebra").text
        page = reader.get(html.unescape(re.search('<li>\\s*<a href="(.*?)"', found)[1])).text
        form = {"reply": "yes", "document": re.search('data-document="(.*?)"', page)[1]}
        side = reader.client.post(f"{reader.address}answer?view=search", data=form).json["side"]
        return page, side

    long = {"text": "<p>zebra</p><p>" + "w0001 " * 9000 + "</p>", "title": "Stripes"}
    corpus = pd.concat([articles, pd.DataFrame([long | {"id": 900}, long | {"id": 901}])])
    corpus.to_parquet("corpus.parquet")
    Path("ids.txt").write_text("\n".join(map(str, filter(is_k0, range(100)))))
    pulib("tokenize", "--input", "corpus.parquet", "--output", "tokens")
    pulib("classify", "--positive-ids", "ids.txt", "--unlabeled", "tokens", "--output", "o")
    (page, side), commands = sit(read, "--run", "o", "--output", "a.xlsx")
    assert "<h1><bdi>Stripes</bdi></h1>" in page
    assert "Only its start is shown" in page
    assert 'id="confirmed">2<' in side
    pulib(*commands[0])
    assert scores_in(Path("o-2")).dropna(subset="answer").id.tolist() == [900, 901]


def test_a_taken_port_is_named(pulib, trained, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        options = ["--browser", "--port", taken.getsockname()[1], "--output", tmp_path / "a.csv"]
        assert "another --port" in pulib("review", "--run", trained, *options, status=2).err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"port": 8000}, "--port goes with --browser"),
        ({"browser": True, "overwrite": True}, "resumes its sheet"),
        ({"browser": True, "audit": 100}, "write its sheet first"),
    ],
)
def test_options_that_the_page_would_ignore_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        ReviewSettings.parse({"run": "a", "output": "b.csv", **options})
