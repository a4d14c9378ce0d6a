import json
import shutil
from pathlib import Path
from types import SimpleNamespace

from pulib.record.base import InputFacts, RunFacts
from pulib.review.next_round import next_step
from pulib.review.page.closing import closing_commands
from pulib.settings.review import ReviewSettings
from tests.folders import local

RELEASED = Path(__file__).parents[1] / "stored/format-1/auto"


def test_the_next_command_reads_the_earlier_sheets_as_this_one_did():
    run = SimpleNamespace(inputs=SimpleNamespace(files={"run": local(RELEASED)}))
    options = {"run": "a run", "reviewed": "1.csv", "reviewed_encoding": "cp932", "output": "2.csv"}
    assert next_step(run, ReviewSettings.parse(options)) == (
        "Then run: pulib classify --from 'a run' --reviewed 1.csv --reviewed 2.csv "
        "--reviewed-encoding cp932 --output NEW"
    )


def test_a_model_on_an_object_store_is_trained_again_beside_its_output(tmp_path):
    result = shutil.copytree(RELEASED, tmp_path / "out" / f"run-{'0' * 32}")
    inputs = {"model": InputFacts(paths=[f"file:{result}/model"]), "input": InputFacts(paths=["a"])}
    record = RunFacts.model_validate(json.loads((RELEASED / "run.json").read_bytes()))
    scored = record.model_copy(update={"command": "score", "inputs": inputs, "settings": {}})
    settings = ReviewSettings.parse({"run": "day", "output": "a.csv"})
    first, *_ = closing_commands(SimpleNamespace(session=local(tmp_path).session), settings, scored)
    out = tmp_path / "out"
    assert first == f"pulib classify --from {out} --reviewed a.csv --output {out}-2"
