import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import LinearSVC

from pulib import Collection, PUClassifier, TextVectorizer
from pulib.learn.corpus_svm import SvmTrainer
from pulib.model.model import Model
from pulib.spark.corpus import SparkCorpus
from tests.outputs import record_in, scores_in

COLUMNS = ["id", "topic", "score", "positive", "probability", "example", "answer", "terms"]


def test_auto_finds_the_topic_and_counts_it(trained, articles):
    scores, topic = scores_in(trained), record_in(trained)["topics"]["positive"]
    hidden = scores[~scores.example]
    truth = hidden.kind == "k0"
    assert scores.columns.tolist() == [*COLUMNS, "kind"]
    assert scores.id.tolist() == articles.id.tolist()
    assert scores.example.sum() == 30
    assert scores.positive[scores.example].all()
    assert (hidden.positive == (hidden.score > topic["threshold"])).all()
    assert (hidden.positive == truth).mean() > 0.95
    assert topic["flagged"] == hidden.positive.sum()
    assert topic["estimated_positives"] == pytest.approx(truth.sum(), rel=0.2)
    assert hidden.probability.sum() == pytest.approx(truth.sum(), rel=0.2)
    assert sorted(path.name for path in trained.iterdir()) == [
        "model",
        "report.html",
        "run.json",
        "scores",
    ]
    assert [path.name for path in trained.parent.iterdir()] == ["out"]


def test_flagged_rows_list_words_of_their_own(trained, articles):
    for row in scores_in(trained).itertuples():
        assert bool(len(row.terms)) == row.positive
        assert set(row.terms) <= set(articles.text[row.id].split())


def test_auto_on_spark_is_the_estimator(trained, articles):
    scores, counts = scores_in(trained), TextVectorizer().fit_transform(articles.text)
    estimator = PUClassifier().fit(counts, scores.example)
    np.testing.assert_allclose(scores.score, estimator.score_samples(counts), atol=1e-4)


@pytest.mark.parametrize("method", ["pebl", "hard-soft"])
def test_partitions_do_not_matter_and_spark_agrees_with_memory(
    pulib, articles, data, tmp_path, monkeypatch, method
):
    (tmp_path / "seven").mkdir()
    for number in range(7):
        articles[number::7].to_parquet(tmp_path / "seven" / f"{number}.parquet")
    common = [
        "classify",
        "--method",
        method,
        "--positives",
        data / "many.parquet",
        "--topic-column",
        "kind",
    ]
    pulib(*common, "--unlabeled", data / "corpus.parquet", "--output", tmp_path / "1")
    monkeypatch.setattr("pulib.spark.spreading.TASK_BYTES", 10_000)
    monkeypatch.setattr("pulib.spark.passes._FAN_IN", 3)
    pulib(*common, "--unlabeled", tmp_path / "seven", "--output", tmp_path / "7")

    one = scores_in(tmp_path / "1")
    pd.testing.assert_frame_equal(one, scores_in(tmp_path / "7"))
    assert one.probability.isna().all()
    counts = TextVectorizer().fit_transform(articles.text)
    for _, rows in one.groupby("topic"):
        expected = PUClassifier(method).fit(counts, rows.example).score_samples(counts)
        np.testing.assert_allclose(rows.score, expected, atol=0.06)
    if method == "pebl":
        rounds = record_in(tmp_path / "1")["topics"]["k0"]["rounds"]
        assert sum(each["added"] for each in rounds) == rounds[-1]["negatives"]
        assert all(each["passes"] > 0 for each in rounds)
    else:
        np.testing.assert_allclose(one.d_hard + one.d_soft, one.score, atol=1e-6)


def test_every_row_comes_out_once(pulib, articles, data, tmp_path):
    example = pd.read_parquet(data / "few.parquet").text[:1].item()
    odd = pd.DataFrame(
        {"id": ["a", "a", "b", None, "c"], "text": [None, " ", example.upper() + "\r\n", "?", "猫"]}
    )
    corpus = pd.concat([articles.astype({"id": str}), odd])
    corpus.to_parquet(tmp_path / "corpus.parquet", index=False)
    ran = pulib(
        "classify",
        "--method",
        "hard",
        "--positives",
        data / "few.parquet",
        "--unlabeled",
        tmp_path / "corpus.parquet",
        "--output",
        tmp_path / "out",
    )
    scores = scores_in(tmp_path / "out")
    assert sorted(scores.id, key=str) == sorted(corpus.id, key=str)
    assert scores.id[scores.score.isna()].tolist() == ["a", "a"]
    assert not scores.positive[scores.score.isna()].any()
    assert scores.example[scores.id == "b"].item()
    assert record_in(tmp_path / "out")["topics"]["positive"]["negatives"] == 900 - 30 + 1
    assert "Read 905 documents (2 with no text, 1 repeated ids)" in ran.out
    assert "hard flagged nothing" in ran.err
    assert "--method auto" in ran.err


@pytest.mark.parametrize("way", ["table of ids", "list of ids", "flag column"])
def test_examples_by_id_or_by_flag(pulib, trained, articles, data, tmp_path, way):
    ids = pd.read_parquet(data / "few.parquet").id
    lines = "\r\n".join([*map(str, ids), "12345", ""])
    (tmp_path / "ids.csv").write_text(f"ID\r\n{lines}")
    (tmp_path / "ids.txt").write_text(lines, "utf-8-sig")
    articles.assign(seen=np.where(articles.id.isin(ids), "○", "")).to_parquet(
        tmp_path / "all.parquet"
    )
    given = {
        "table of ids": ["--positives", tmp_path / "ids.csv"],
        "list of ids": ["--positive-ids", tmp_path / "ids.txt"],
        "flag column": ["--positive-column", "seen"],
    }[way]
    ran = pulib(
        "classify", *given, "--unlabeled", tmp_path / "all.parquet", "--output", tmp_path / "out"
    )
    pd.testing.assert_frame_equal(scores_in(tmp_path / "out"), scores_in(trained)[COLUMNS])
    assert ("not in the corpus: 12345" in ran.err) == (way != "flag column")


def test_keeping_the_text_neither_changes_the_examples_nor_leaks_it(
    pulib, trained, articles, data, tmp_path
):
    pd.read_parquet(data / "few.parquet").assign(id=range(30)).to_csv(
        tmp_path / "p.csv", index=False
    )
    pulib(
        "classify",
        "--positives",
        tmp_path / "p.csv",
        "--unlabeled",
        data / "corpus.parquet",
        "--where",
        "id < 300",
        "--keep",
        "text",
        "--no-snippets",
        "--output",
        tmp_path / "out",
    )
    assert scores_in(tmp_path / "out").example.tolist() == scores_in(trained).example[:300].tolist()
    assert "w0000 w0" not in (tmp_path / "out" / "run.json").read_text("utf-8")


def test_known_negatives_stay_negative_in_a_target(pulib, trained, few, articles, tmp_path):
    surest = scores_in(trained).query("not example").nlargest(3, "score").id
    articles.loc[surest, ["text"]].to_csv(tmp_path / "no.csv", index=False)
    target = pd.concat([articles[:200], articles.loc[surest]]).drop_duplicates()
    target.to_parquet(tmp_path / "target.parquet", index=False)
    pulib(
        "classify",
        *few,
        "--negatives",
        tmp_path / "no.csv",
        "--target",
        tmp_path / "target.parquet",
        "--top",
        10,
        "--no-snippets",
        "--output",
        tmp_path / "out",
    )
    scores = scores_in(tmp_path / "out")
    assert scores.id.tolist() == sorted(target.id)
    assert not scores.positive[scores.id.isin(surest)].any()
    assert (scores.positive & ~scores.example).sum() == 10
    for name in ("run.json", "report.html"):
        assert articles.text[scores.score.idxmax()][:17] not in (tmp_path / "out" / name).read_text(
            "utf-8"
        )


def test_random_examples_are_refused_and_nothing_is_published(pulib, articles, data, tmp_path):
    articles.sample(30, random_state=0).to_parquet(tmp_path / "random.parquet")
    arguments = ["--positives", tmp_path / "random.parquet", "--unlabeled", data / "corpus.parquet"]
    pulib("classify", *arguments, "--output", tmp_path / "out", status=3)
    assert [path.name for path in tmp_path.iterdir()] == ["random.parquet"]


def test_one_refused_topic_flags_nothing_beside_a_good_one(pulib, articles, data, tmp_path):
    good, noise = articles.query("kind == 'k0'")[:30], articles.sample(30, random_state=0)
    examples = pd.concat([good.assign(topic="good"), noise.assign(topic="noise")])
    examples.to_parquet(tmp_path / "examples.parquet")
    ran = pulib(
        "classify",
        "--positives",
        tmp_path / "examples.parquet",
        "--topic-column",
        "topic",
        "--unlabeled",
        data / "corpus.parquet",
        "--keep",
        "kind",
        "--output",
        tmp_path / "out",
    )
    topics = record_in(tmp_path / "out")["topics"]
    assert (topics["noise"]["flagged"], topics["noise"]["threshold"]) == (0, None)
    assert topics["good"]["flagged"] > 30
    assert "good: 30 of 30 examples have kind k0" in ran.err


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (["--unlabeled", "absent.parquet"], "absent.parquet does not exist"),
        (["--text-column", "body"], "no column 'body'. Its columns are: 'id', 'text', 'kind'"),
        (["--text-column", "id"], "holds bigint, not text"),
        (["--id-column", "key"], "'kind'. Give one of these to --id-column."),
        (["--keep", "day"], "'kind'. Give one of these to --keep."),
        (["--keep", "score"], "would clash"),
        (["--topic-column", "topic"], "Give one of these to --topic-column."),
        (["--where", "id < 0"], "The corpus is empty"),
        (["--where", "day = 1"], "--where does not fit"),
        (["--where", "id <"], "--where does not fit"),
        (["--dictionary", "nowhere"], "has no sys.dic"),
        (["--pos", "noun"], "no part of speech 'noun'"),
    ],
)
def test_bad_input_is_exit_2_and_leaves_nothing(pulib, few, tmp_path, change, message):
    assert message in pulib("classify", *few, *change, "--output", tmp_path / "out", status=2).err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text\n", "no examples"),
        ("text\n" + "a b\nA  B\nc\nd\ne\n", "share no word with the corpus"),
        ("id,body\n" + "".join(f"{i},w0001\n" for i in range(9)), "no column 'text'"),
        ("body\nw0001\n", "'body'. Give one of these to --positives-text-column."),
    ],
)
def test_unusable_examples_are_exit_2(pulib, data, tmp_path, content, message):
    (tmp_path / "examples.csv").write_text(content)
    arguments = ["--positives", tmp_path / "examples.csv", "--unlabeled", data / "corpus.parquet"]
    assert message in pulib("classify", *arguments, "--output", tmp_path / "out", status=2).err


def test_demo_finds_its_topics(pulib, tmp_path):
    ran = pulib("demo", "--output", tmp_path / "out")
    assert "The best finds for 天気" in ran.out
    assert all(
        15 <= topic["flagged"] <= 25 for topic in record_in(tmp_path / "out")["topics"].values()
    )


def test_an_svm_past_its_budget_descends_on_spark_to_the_same_scores(
    pulib, few, articles, tmp_path, monkeypatch
):
    descents, descend = [], SvmTrainer._descend

    def watched(trainer, signs):
        descents.append(type(trainer.corpus))
        descend(trainer, signs)

    monkeypatch.setattr(SvmTrainer, "_descend", watched)
    monkeypatch.setattr("pulib.spark.spreading.TASK_BYTES", 20_000)
    options = ["--method", "hard", "--working-set-mb", 0.0005, "--cost", 0.05]
    pulib("classify", *few, *options, "--output", tmp_path / "out")
    scores, counts = scores_in(tmp_path / "out"), TextVectorizer().fit_transform(articles.text)
    vectors = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    exact = LinearSVC(C=0.05, dual=False, tol=1e-10).fit(vectors, scores.example)
    assert descents == [SparkCorpus]
    np.testing.assert_allclose(scores.score, exact.decision_function(vectors), atol=0.01)


def test_auto_counts_a_corpus_larger_than_its_pool_on_spark(
    pulib, few, articles, tmp_path, monkeypatch
):
    monkeypatch.setattr("pulib.learn.auto.pool._DOCUMENTS", 400)
    monkeypatch.setattr("pulib.spark.spreading.TASK_BYTES", 20_000)
    pulib("classify", *few, "--output", tmp_path / "out")
    scores, counts = scores_in(tmp_path / "out"), TextVectorizer().fit_transform(articles.text)
    count = record_in(tmp_path / "out")["topics"]["positive"]["estimated_positives"]
    estimator = PUClassifier().fit(counts, scores.example)
    assert len(Model.load(tmp_path / "out" / "model", "").scorer.seen_keys) <= 432
    np.testing.assert_allclose(scores.score, estimator.score_samples(counts), atol=1e-4)
    assert count == pytest.approx(estimator.prior_ * 870, rel=0.01)
    assert count == pytest.approx((articles.kind == "k0").sum() - 30, rel=0.2)


def test_a_search_and_the_command_agree_on_a_corpus_larger_than_its_pool(
    pulib, few, data, articles, tmp_path, monkeypatch
):
    monkeypatch.setattr("pulib.learn.auto.pool._DOCUMENTS", 400)
    monkeypatch.setattr("pulib.spark.spreading.TASK_BYTES", 20_000)
    pulib("classify", *few, "--output", tmp_path / "first")
    sheet = tmp_path / "sheet.csv"
    pulib(
        "review", "--run", tmp_path / "first", "--input", few[-1], "--audit", 0, "--output", sheet
    )
    rows = pd.read_csv(sheet)
    rows["answer"] = (articles.kind[rows.id] == "k0").to_numpy()
    rows.to_csv(sheet, index=False)
    pulib("classify", *few, "--reviewed", sheet, "--output", tmp_path / "out")

    search = Collection(articles).search(pd.read_parquet(data / "few.parquet").id)
    for some in rows[:20], rows[20:]:
        search.answer(some.set_index("id").answer)
    results, scores = search.results().sort_values("id"), scores_in(tmp_path / "out")
    topic = record_in(tmp_path / "out")["topics"]["positive"]
    np.testing.assert_array_equal(results.positive, scores.positive)
    np.testing.assert_allclose(results.score, scores.score, atol=1e-5)
    count = (topic["estimated_positives"], *topic["estimated_positives_interval"])
    assert count == pytest.approx(search.count, abs=0.1)
