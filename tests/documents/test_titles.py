"""A table of ids and titles names the corpus's documents only if its ids are the corpus's."""

import pandas as pd
import pytest

from pulib.documents.examples import read_examples
from pulib.documents.labelling import label_documents
from pulib.documents.titles import check_titles
from pulib.errors import InputError
from pulib.inputs.corpus import open_corpus
from pulib.inputs.given import Inputs
from pulib.learn.block import Label
from pulib.model.examples import LabelledRow
from pulib.review.sheets import read_searches
from pulib.settings.commands import ClassifySettings
from pulib.settings.text import TokenizerSettings
from pulib.spark.failures import plain_failures
from pulib.storage.paths import locate
from pulib.text.spec import TokenizerSpec

SPEC = TokenizerSpec.of(TokenizerSettings())
PAPERS = {
    "Drift in humidity sensors": "Humidity sensors drift as they age. We propose a filter.",
    "Wear of magnetic disks": "Disks store most data, but little is known about their wear.",
    "台風の進路予測": "台風が九州に上陸した。進路の予測は難しい。",
    "A survey of coral reefs": "Coral bleaches in warm water. We visited forty reefs.",
    "Untitled": "Glaciers retreat faster than the models say.",
}
TITLES, TEXTS = list(PAPERS), list(PAPERS.values())


def warnings_of(ids, titles):
    rows = [
        LabelledRow(str(id_), None, "a", Label.EXAMPLE, titles=(("text", ""), ("title", title)))
        for id_, title in zip(ids, titles, strict=True)
    ]
    warned = []
    check_titles(rows, SPEC.tokenizer().count(TEXTS), SPEC.tokenizer(), warned.append)
    return warned


def test_titles_that_fit_their_documents_confirm_even_ids_that_run_on():
    assert warnings_of(range(5), TITLES) == []


@pytest.mark.parametrize(
    ("ids", "titles"),
    [(range(5), TEXTS[1:] + TEXTS[:1]), ([3, 90, 200, 410, 800], TEXTS[::-1]), (range(5), "abcde")],
)
def test_numbers_that_nothing_confirms_are_refused(ids, titles):
    with pytest.raises(InputError, match=r"'title'.*row numbers.*--positives-text-column"):
        warnings_of(ids, titles)


def test_other_ids_that_nothing_confirms_are_taken_with_a_warning():
    [warning] = warnings_of([f"WOS:{number}" for number in range(5)], "abcde")
    assert "taken as the examples" in warning


@pytest.fixture
def leads(session, tmp_path):
    """The texts that are taken as the examples."""
    corpus = pd.DataFrame({"id": range(5), "title": TITLES, "text": TEXTS})
    corpus.to_parquet(tmp_path / "corpus.parquet")

    def leads(path, **options):
        given = {"positives": [str(path)], "unlabeled": [str(tmp_path / "corpus.parquet")]}
        settings = ClassifySettings.parse({**given, "output": "out", **options})
        inputs = Inputs(session, settings, locate(session, str(tmp_path / "scratch")))
        with plain_failures():
            dataset = open_corpus(inputs, "unlabeled", settings, SPEC, leads=True)
            rows = read_examples(inputs, settings, read_searches)
            examples = label_documents(rows, dataset, True, pytest.fail)
        return sorted(examples.documents.rows["lead"].to_pylist())

    return leads


def test_a_sheet_of_ids_and_titles(leads, tmp_path):
    pd.DataFrame({"ID": range(4), "Title": TITLES[:4]}).to_excel(tmp_path / "a.xlsx")
    assert leads(tmp_path / "a.xlsx") == sorted(TEXTS[:4])
    joined = sorted(f"{title}\n\n{text}" for title, text in list(PAPERS.items())[:4])
    assert leads(tmp_path / "a.xlsx", text_column=["title", "text"]) == joined


def test_ids_with_the_index_that_pandas_saves(leads, tmp_path):
    pd.DataFrame({"id": [0, 1, 2]}, index=[7, 3, 4]).to_parquet(tmp_path / "a.parquet")
    assert leads(tmp_path / "a.parquet") == sorted(TEXTS[:3])


def test_numbered_texts_under_another_name_are_not_looked_up(leads, tmp_path):
    pd.DataFrame({"id": range(4), "body": TEXTS[1:]}).to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(InputError, match="only ids and 'body'"):
        leads(tmp_path / "a.csv")
    assert leads(tmp_path / "a.csv", positives_text_column=["body"]) == sorted(TEXTS[1:])


def test_what_r_writes_for_no_answer_is_unlabeled(leads, tmp_path):
    (tmp_path / "a.csv").write_text('"text","in"\n"storm",1\n"rain",0\n"snow",NA\n')
    assert leads(tmp_path / "a.csv", positive_column="in") == ["storm"]
