"""`pulib sentences extract`: one streaming pass from documents to sentences and their roles."""

from pulib.inputs.corpus import layout_of
from pulib.inputs.given import Inputs
from pulib.model.extraction import Extractor
from pulib.model.sentences import BUILT_IN, SentenceModel
from pulib.record.sentences import ExtractResult
from pulib.runs.job import job
from pulib.runs.run import Run
from pulib.sentences.extraction import COLUMNS, write_sentences
from pulib.sentences.findings import check_language, describe_extraction
from pulib.sentences.summary import summarize_extraction
from pulib.settings.sentence_commands import ExtractSettings
from pulib.settings.sentences import BY_LANGUAGE
from pulib.spark.dataset import Dataset
from pulib.storage.output import refuse_reserved


@job("sentences extract", ExtractResult, summarize_extraction)
def extract(run: Run, settings: ExtractSettings) -> ExtractResult:
    refuse_reserved(settings.keep, ("id", *COLUMNS))
    with run.log.stage("read"):
        models = _load(run.inputs, settings.model)
        extractor, kept = Extractor(list(models.values())), settings.keep
        rows = run.inputs.read("input", layout_of(settings, kept))
        documents = Dataset.of_text(rows, kept, extractor.tokenizer_spec, leads=False)

    with run.log.stage("extract"):
        statistics = write_sentences(
            documents, extractor, run.folder, run.inputs.scratch, settings.only_positive
        )

    check_language(statistics, run.log.warn)
    return describe_extraction(models, statistics, settings.snippets, run.log.warn)


def _load(inputs: Inputs, name: str) -> dict[str, SentenceModel]:
    if "model" not in inputs.files:
        names = BUILT_IN if name == BY_LANGUAGE else [name]
        return {each: SentenceModel.load(BUILT_IN[each], each) for each in names}
    with inputs.files["model"].reading() as folder:
        return {name: SentenceModel.load(folder, name)}
