from tests.outputs import record_in


def test_the_papers_tables(pulib, data, tmp_path):
    ran = pulib(
        "evaluate",
        "--input",
        data / "corpus.parquet",
        "--label-column",
        "kind",
        "--output",
        tmp_path / "out",
    )
    record = record_in(tmp_path / "out")
    hard, soft = record["methods"]["hard"], record["methods"]["soft"]
    assert (hard["examples"], hard["negatives"], soft["negatives"]) == (70, 330, 50)
    assert hard["recall"] < soft["recall"]
    recalls = [point["recall"] for point in record["sweeps"]["alpha"]]
    assert recalls == sorted(recalls, reverse=True)
    assert "Table 1" in ran.out
    assert "Table 2" in ran.out


def test_a_few_examples_of_labels_in_lists(pulib, articles, tmp_path):
    articles.assign(labels=[[kind, "all"] for kind in articles.kind]).to_parquet(
        tmp_path / "in.parquet"
    )
    pulib(
        "evaluate",
        "--input",
        tmp_path / "in.parquet",
        "--label-column",
        "labels",
        "--examples",
        20,
        "--method",
        "auto",
        "--method",
        "hard",
        "--output",
        tmp_path / "out",
    )
    record = record_in(tmp_path / "out")
    assert list(record["topics"]) == ["k0", "k1", "k2", "k3"]
    assert record["methods"]["auto"]["f"] > 0.8 > record["methods"]["hard"]["f"]
