"""`pulib sentences extract`: one streaming pass from documents to sentences and their roles."""

from pulib.commands.console import Console
from pulib.commands.findings import census_counts, highlights
from pulib.commands.reading import layout_of
from pulib.commands.run import Record, Run, job
from pulib.commands.summary import counts_line
from pulib.errors import QualityGateError
from pulib.model.sentences import BUILT_IN, SentenceModel
from pulib.settings.sentence_commands import ExtractSettings
from pulib.spark.dataset import Dataset
from pulib.spark.output import refuse_reserved
from pulib.spark.sentences import COLUMNS, RoleTally, SentenceTally, write_sentences

_MOST_UNSCORED = 0.5


def _summarize(console: Console, record: Record) -> None:
    console.say("", counts_line(record), f"They hold {record['counts']['sentences']:,} sentences.")
    for name, role in record["roles"].items():
        console.say(
            "", f"{name}: {role['flagged']:,} sentences, in {role['documents']:,} documents."
        )
        console.say(
            *(f"  {each['id']}: {each['text']}" for each in role["surest"][:3] if each["text"])
        )


@job("sentences extract", _summarize)
def extract(run: Run, settings: ExtractSettings) -> Record:
    refuse_reserved(settings.keep, ("id", *COLUMNS))
    with run.stage("read"):
        model = _load(run, settings.model)
        kept = settings.keep
        rows = run.inputs["input"].read(layout_of(settings, kept), run.scratch)
        documents = Dataset.of_text(rows, kept, model.recipe, leads=False)

    with run.stage("extract"):
        tally = write_sentences(documents, model, run.folder / "sentences", settings.only_positive)

    _check_language(run, tally)
    counts = {"sentences": tally.sentences, "other_language": tally.foreign}
    roles = zip(model.roles.items(), tally.roles, strict=True)
    return {
        "method": model.method,
        "tokenizer": model.recipe.to_json(),
        "counts": census_counts(run, tally.census) | counts,
        "roles": {
            name: _describe(counted, scorer.threshold, settings.snippets)
            for (name, scorer), counted in roles
        },
    }


def _load(run: Run, name: str) -> SentenceModel:
    if name in BUILT_IN:
        return SentenceModel.load(BUILT_IN[name], name)
    with run.files["model"].reading() as folder:
        return SentenceModel.load(folder, name)


def _check_language(run: Run, tally: SentenceTally) -> None:
    documents, empty = tally.census.documents, tally.census.empty
    if documents and empty == documents:
        raise QualityGateError("Nothing is published. No row has any text. Check --text-column.")
    said = (
        f"{tally.foreign:,} of {documents:,} documents are in a language that the model never saw"
    )
    if tally.foreign > _MOST_UNSCORED * (documents - empty):
        raise QualityGateError(
            f"Nothing is published. {said}. Give another --model, or leave them out with --where."
        )
    if tally.foreign:
        run.warn(f"{said}. Their sentences have no score.")


def _describe(tally: RoleTally, threshold: float, snippets: bool) -> Record:
    surest = [each if snippets else each | {"text": ""} for each in highlights(tally.surest)]
    counts = {"flagged": tally.flagged, "documents": tally.documents}
    return {**counts, "threshold": threshold, "surest": surest}
