"""`pulib sentences extract`: one streaming pass from documents to sentences and their roles."""

from pulib.inputs.corpus import layout_of
from pulib.inputs.given import Inputs
from pulib.model.sentences import BUILT_IN, SentenceModel
from pulib.record.sentences import ExtractResult
from pulib.runs.job import job
from pulib.runs.run import Run
from pulib.sentences.extraction import COLUMNS, write_sentences
from pulib.sentences.findings import check_language, describe_extraction
from pulib.sentences.summary import summarize_extraction
from pulib.settings.sentence_commands import ExtractSettings
from pulib.spark.dataset import Dataset
from pulib.storage.output import refuse_reserved


@job("sentences extract", ExtractResult, summarize_extraction)
def extract(run: Run, settings: ExtractSettings) -> ExtractResult:
    refuse_reserved(settings.keep, ("id", *COLUMNS))
    with run.log.stage("read"):
        model = _load(run.inputs, settings.model)
        kept = settings.keep
        rows = run.inputs.read("input", layout_of(settings, kept))
        documents = Dataset.of_text(rows, kept, model.tokenizer_spec, leads=False)

    with run.log.stage("extract"):
        statistics = write_sentences(
            documents, model, run.folder / "sentences", settings.only_positive
        )

    check_language(statistics, run.log.warn)
    return describe_extraction(model, statistics, settings.snippets, run.log.warn)


def _load(inputs: Inputs, name: str) -> SentenceModel:
    if name in BUILT_IN:
        return SentenceModel.load(BUILT_IN[name], name)
    with inputs.files["model"].reading() as folder:
        return SentenceModel.load(folder, name)
