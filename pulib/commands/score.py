"""`pulib score`: one streaming pass over new documents with a trained model."""

from pulib.documents.drift import check_drift
from pulib.documents.findings import describe_scores
from pulib.documents.scoring import write_scores
from pulib.documents.summary import summarize_scores
from pulib.documents.thresholds import choose_thresholds
from pulib.inputs.corpus import choose_embedding, open_corpus
from pulib.model.model import Model
from pulib.record.scores import ScoresResult
from pulib.runs.job import job
from pulib.runs.run import Run
from pulib.settings.commands import ScoreSettings


@job("score", ScoresResult, summarize_scores)
def score(run: Run, settings: ScoreSettings) -> ScoresResult:
    stage, warn = run.log.stage, run.log.warn
    with stage("read"):
        with run.inputs.files["model"].reading() as folder:
            model = Model.load(folder, settings.model)
        settings.check_method(model.method)
        spec, types = model.tokenizer_spec, model.column_types
        embedding = choose_embedding(run.inputs, "input", settings.embedding_column, model)
        documents = open_corpus(
            run.inputs, "input", settings, spec, settings.keep, settings.snippets, types, embedding
        )
    with stage("score"), documents.tokenized_once(bool(settings.top)) as documents:
        model = choose_thresholds(model, documents, settings, warn)
        statistics = write_scores(documents, model, run.folder / "scores", settings.only_positive)
    drift = check_drift(model, statistics, settings, warn)
    result = describe_scores(model, statistics, documents, warn, trained_on=False)
    result.drift = drift
    return result
