import pandas as pd
import pytest


def test_the_table_of_a_corpus_worked_by_hand(pulib, tmp_path):
    (tmp_path / "p.csv").write_text("text\nホゲピヨ経済 ホゲピヨ経済 犬\n", "cp932")
    (tmp_path / "u.csv").write_text(
        "text\n犬 犬 鳥\nホゲピヨ経済 犬\nホゲピヨ経済 ホゲピヨ経済 犬\n", "utf-8"
    )
    (tmp_path / "words.txt").write_text("ホゲピヨ経済\r\n\r\n", "utf-8-sig")
    ran = pulib(
        "terms", "--positives", tmp_path / "p.csv", "--positives-encoding", "cp932",
        "--unlabeled", tmp_path / "u.csv", "--user-dictionary", tmp_path / "words.txt",
        "--output", tmp_path / "out",
    )  # fmt: skip
    # The corpus's copy of the example is not unlabeled. So P has 3 words, U has 5, and E = 3.
    assert pd.read_parquet(tmp_path / "out" / "terms").drop(
        columns="topic"
    ).to_numpy().tolist() == [
        [
            "ホゲピヨ経済",
            2,
            1,
            2,
            pytest.approx(3 * (2 * 4 - 1 * 1) ** 2 / (3 * 5 * 3 * 5)),
            "positive",
        ],
        ["鳥", 0, 1, 1, pytest.approx(3 * (0 * 4 - 3 * 1) ** 2 / (3 * 5 * 1 * 7)), "unlabeled"],
        ["犬", 1, 3, 3, pytest.approx(3 * (1 * 2 - 2 * 3) ** 2 / (3 * 5 * 4 * 4)), "unlabeled"],
    ]
    assert "ホゲピヨ経済" in ran.out
