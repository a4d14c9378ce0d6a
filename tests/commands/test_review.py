import shutil

import pandas as pd
import pytest

from pulib.cli import main
from tests.outputs import record_in, scores_in


def table_in(sheet):
    read = pd.read_excel if sheet.suffix == ".xlsx" else pd.read_csv
    return read(sheet, dtype=str)


def answered(sheet, path, positives, change=lambda table: table):
    """A copy of the sheet, with yes for these ids, saved by another program."""
    table = table_in(sheet)
    table["answer"] = (
        table.id.str.lstrip("'").isin(map(str, positives)).map({True: "y", False: "n"})
    )
    table = change(table)
    (table.to_excel if path.suffix == ".xlsx" else table.to_csv)(path, index=False)
    return path


@pytest.fixture(scope="module")
def k0(articles):
    return articles.query("kind == 'k0'").id


@pytest.fixture(scope="module")
def sheet(trained, data, tmp_path_factory):
    path = tmp_path_factory.mktemp("sheet") / "sheet.xlsx"
    arguments = ["review", "--run", trained, "--input", data / "corpus.parquet", "--output", path]
    arguments += ["--audit", 100]
    assert main(list(map(str, arguments))) == 0
    return path


@pytest.fixture(scope="module")
def retrained(sheet, few, k0, tmp_path_factory):
    folder = tmp_path_factory.mktemp("retrained")
    reviewed = answered(sheet, folder / "answers.xlsx", k0)
    arguments = ["classify", *few, "--keep", "kind", "--reviewed", reviewed]
    assert main(list(map(str, [*arguments, "--output", folder / "out"]))) == 0
    return folder / "out"


def test_the_sheet_holds_new_documents_in_no_telling_order(sheet, trained, articles):
    table, scores = table_in(sheet), scores_in(trained).set_index("id")
    rows = scores.loc[table.id.astype(int)].reset_index()
    assert table.purpose.value_counts().to_dict() == {"audit": 100, "teach": 50}
    assert table.text.tolist() == articles.text[rows.id].tolist()
    assert table.id.is_unique
    assert table.answer.isna().all()
    assert not rows.example.any()
    assert abs(rows.score.corr(rows.index.to_series())) < 0.25
    assert [path.name for path in sheet.parent.iterdir()] == ["sheet.xlsx"]


def test_a_scored_run_is_reviewed_from_any_folder_for_its_best_unread(
    pulib, trained, articles, tmp_path, monkeypatch
):
    shutil.copytree(trained / "model", tmp_path / "work/model")
    articles.to_parquet(tmp_path / "work/in.parquet")
    monkeypatch.chdir(tmp_path / "work")
    options = ["--where", "id < 600", "--top", 400, "--output", "out"]
    pulib("score", "--model", "model", "--input", "in.parquet", *options)
    monkeypatch.chdir(tmp_path)
    options = ["--order", "best", "--teach", 20, "--output", "sheet.xlsx"]
    pulib("review", "--run", "work/out", "--input", "work/in.parquet", *options)
    ids = table_in(tmp_path / "sheet.xlsx").id.astype(int)
    unread = scores_in(tmp_path / "work/out").query("not example")
    assert ids.tolist() == unread.nlargest(20, "score").id.tolist()


def test_answers_stand_and_the_audit_finds_the_truth(sheet, retrained, k0):
    table, scores = table_in(sheet), scores_in(retrained).set_index("id")
    topic, ids = record_in(retrained)["topics"]["positive"], table.id.astype(int)
    assert scores.positive[ids].tolist() == ids.isin(k0).tolist()
    taught, audited = (ids[table.purpose == each].isin(k0).sum() for each in ("teach", "audit"))
    assert topic["examples"] == scores.example.sum() == 30
    assert scores.answer.dropna().to_dict() == dict(zip(ids, ids.isin(k0), strict=True))
    assert topic["kept"]["kind"]["examples"].keys() == {"k0"}
    assert topic["flagged"] == (scores.positive & ~scores.example).sum()
    assert topic["reviewed"] == {"yes": taught + audited, "no": 150 - taught - audited}
    assert (topic["audit"]["rows"], topic["audit"]["positives"]) == (100, audited)
    estimate, low, high = topic["audit"]["total"]
    assert low <= len(k0) - 30 <= high
    assert estimate == pytest.approx(len(k0) - 30, rel=0.15)


def test_audit_answers_never_train(pulib, sheet, retrained, few, k0, tmp_path):
    def all_yes(table):
        return table.assign(answer=table.answer.where(table.purpose == "teach", "はい"))

    reviewed = answered(sheet, tmp_path / "answers.csv", k0, all_yes)
    said = pulib("classify", *few, "--reviewed", reviewed, "--output", tmp_path / "out").out
    assert scores_in(tmp_path / "out").score.tolist() == scores_in(retrained).score.tolist()
    assert "on the topic, precision 100%" in said
    audited = table_in(sheet).query("purpose == 'audit'").id.astype(int)
    assert scores_in(tmp_path / "out").set_index("id").positive[audited].all()


def test_a_second_round_skips_the_first_and_adds_to_its_audit(
    pulib, sheet, retrained, few, data, k0, tmp_path
):
    second = tmp_path / "second.csv"
    review = ["review", "--run", retrained, "--input", data / "corpus.parquet", "--audit", 100]
    pulib(*review, "--output", second)
    assert set(table_in(second).id).isdisjoint(table_in(sheet).id)

    def blank_some(table):
        blanks = table.query("purpose == 'audit'").index[:20]
        return table.assign(answer=table.answer.drop(blanks))

    def one_audit_row(table):
        return table.query("purpose == 'audit'").head(1)

    first = retrained.parent / "answers.xlsx"
    sheets = [
        "--reviewed",
        first,
        "--reviewed",
        answered(second, tmp_path / "a.csv", k0, blank_some),
    ]
    pulib("classify", *few, *sheets, "--output", tmp_path / "out")
    assert record_in(tmp_path / "out")["topics"]["positive"]["audit"]["rows"] == 180

    barely = answered(second, tmp_path / "b.csv", k0, one_audit_row)
    said = pulib("classify", *few, "--reviewed", barely, "--output", tmp_path / "barely").err
    assert "measures nothing" in said
    assert "audit" not in record_in(tmp_path / "barely")["topics"]["positive"]


def test_the_draw_ignores_row_order_and_a_sheet_is_replaced_only_on_request(
    pulib, sheet, trained, articles, tmp_path
):
    articles.sample(frac=1, random_state=0).to_parquet(tmp_path / "shuffled.parquet")
    command = ["review", "--run", trained, "--input", tmp_path / "shuffled.parquet"]
    command += ["--audit", 100, "--output"]
    again = answered(sheet, tmp_path / "again.xlsx", [])
    assert "--overwrite" in pulib(*command, again, status=2).err
    assert table_in(again).answer.notna().all()
    pulib(*command, again, "--overwrite")
    pd.testing.assert_frame_equal(table_in(again), table_in(sheet))

    (other := tmp_path / "mine.csv").write_text("text\nmine\n")
    assert "never replaced" in pulib(*command, other, "--overwrite", status=2).err
    assert other.read_text() == "text\nmine\n"


def test_several_topics_in_a_filtered_run_that_kept_only_positives(pulib, articles, tmp_path):
    table = articles.rename(columns={"text": "body"}).assign(id=articles.id % 7, n=articles.id)
    table.to_parquet(corpus := tmp_path / "corpus.parquet")
    table.query("kind <= 'k1'").head(60).to_parquet(examples := tmp_path / "examples.parquet")
    classify = [
        "classify",
        "--positives",
        examples,
        "--topic-column",
        "kind",
        "--unlabeled",
        corpus,
    ]
    classify += ["--text-column", "body", "--where", "n < 600", "--only-positive"]
    pulib(*classify, "--output", tmp_path / "first")
    sheet = tmp_path / "sheet.csv"
    pulib(
        "review", "--run", tmp_path / "first", "--input", corpus, "--audit", 100, "--output", sheet
    )

    rows = table_in(sheet).merge(table, left_on="text", right_on="body")
    assert rows.topic.value_counts().to_dict() == {"k0": 150, "k1": 150}
    assert rows.n.max() < 600
    truthful = rows.assign(answer=rows.topic == rows.kind, id=rows.id_x)
    truthful.to_csv(sheet, index=False)
    pulib(*classify, "--reviewed", sheet, "--output", tmp_path / "second")
    for topic in record_in(tmp_path / "second")["topics"].values():
        assert topic["audit"]["rows"] == 100
        assert topic["audit"]["precision"][0] > 0.8


def test_a_searched_sheet_gives_its_confirmed_rows_whole(pulib, articles, k0, tmp_path):
    table = articles.assign(id=articles.id.map("{:04d}".format))
    marked = [*k0[:12], *articles.query("kind == 'k1'").id[:4]]
    table.loc[marked, "text"] += " Ｃ++"
    table.loc[marked[0], "text"] = "w0001 " * 8000 + table.text[marked[0]]
    table.to_csv(corpus := tmp_path / "corpus.csv", index=False, encoding="utf-16")
    reading, sheet = ["--encoding", "utf-16"], tmp_path / "search.csv"
    said = pulib("review", "--query", "c++", "--input", corpus, *reading, "--output", sheet).out
    assert "16 documents contain" in said

    def leave_one_blank(rows):
        return rows.assign(answer=rows.answer.where(rows.id != f"'{marked[1]:04d}"))

    answered(sheet, sheet, table.id[k0], leave_one_blank)
    pulib(
        "classify",
        "--positives",
        sheet,
        "--unlabeled",
        corpus,
        *reading,
        "--output",
        tmp_path / "o",
    )
    scores = scores_in(tmp_path / "o")
    assert set(scores.query("example").id) == set(table.id[marked[:12]]) - {table.id[marked[1]]}


@pytest.mark.parametrize(
    ("option", "change", "message"),
    [
        ("--reviewed", lambda table: table.assign(answer=None), "has no answers"),
        ("--reviewed", lambda table: table.assign(topic="other"), "'other' has no examples"),
        (
            "--reviewed",
            lambda table: table.assign(pulib_key=table.pulib_key.values[::-1]),
            "sorted",
        ),
        ("--reviewed", lambda table: pd.concat([table, table.assign(answer="y")]), "yes and no"),
        ("--positives", lambda table: table, "as --reviewed"),
        ("--negatives", lambda table: table.assign(answer="y"), "no list of negatives"),
    ],
)
def test_a_sheet_that_would_mislead_is_refused(
    pulib, sheet, few, tmp_path, option, change, message
):
    given = answered(sheet, tmp_path / "answers.csv", [], change)
    assert (
        message in pulib("classify", *few, option, given, "--output", tmp_path / "o", status=2).err
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--output", "s.csv"], "either --run or --query"),
        (["--query", "w0001", "--output", "s.xls"], "must end in .xlsx or .csv"),
        (["--query", "w0001", "--audit", 20, "--output", "s.csv"], "no --teach, --order or"),
        (["--run", "empty", "--teach", 0, "--output", "s.csv"], "Add --audit 100"),
        (["--query", "absent", "--output", "s.csv"], "No document contains absent"),
        (["--run", "empty", "--output", "s.csv"], "not the output of"),
    ],
)
def test_bad_requests_write_nothing(pulib, data, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    assert message in pulib("review", "--input", data / "corpus.parquet", *arguments, status=2).err
    assert [path.name for path in tmp_path.iterdir()] == ["empty"]


def test_a_token_store_takes_answers_but_cannot_be_read_by_anyone(
    pulib, retrained, trained, data, tmp_path
):
    pulib("tokenize", "--input", data / "corpus.parquet", "--output", store := tmp_path / "store")
    review = ["review", "--run", trained, "--input", store, "--output", tmp_path / "sheet.csv"]
    assert "is a token store" in pulib(*review, status=2).err
    given = ["--positives", data / "few.parquet", "--reviewed", retrained.parent / "answers.xlsx"]
    pulib("classify", *given, "--unlabeled", store, "--output", tmp_path / "out")
    ours, theirs = (record_in(run)["topics"]["positive"] for run in (tmp_path / "out", retrained))
    assert ours["audit"] == theirs["audit"]


def test_an_audit_measures_only_the_documents_that_it_was_drawn_from(
    pulib, retrained, few, data, tmp_path
):
    target = ["--target", data / "many.parquet", "--reviewed", retrained.parent / "answers.xlsx"]
    said = pulib("classify", *few, *target, "--output", tmp_path / "out").err
    assert "drawn from 900 documents, and this run scores 300" in said
    assert "audit" not in record_in(tmp_path / "out")["topics"]["positive"]


def test_sheets_on_viewfs(pulib, session, sheet, trained, data, k0, tmp_path):
    session.hadoop_configuration.set("fs.viewfs.mounttable.sheets.link./lake", tmp_path.as_uri())
    answered(sheet, tmp_path / "first.csv", k0)
    answered(sheet, tmp_path / "second.xlsx", k0)
    review = ["review", "--run", trained, "--input", data / "corpus.parquet", "--overwrite"]
    lake = "viewfs://sheets/lake"
    pulib(*review, "--reviewed", f"{lake}/first.csv", "--output", f"{lake}/second.xlsx")
    second = table_in(tmp_path / "second.xlsx")
    assert len(second) == 50
    assert set(second.id).isdisjoint(table_in(sheet).id)
