"""All that the command line does before Spark starts."""

import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from pulib import cli
from pulib.settings.base import flag

CLASSIFY = ["classify", "--positives", "p", "--unlabeled", "u", "--output", "o"]


@pytest.fixture
def parse(monkeypatch):
    """The settings that a command line gives its command."""

    def run(*arguments):
        given = []
        monkeypatch.setattr(cli, "_load", lambda *_: given.append)
        assert cli.main(list(map(str, arguments))) == 0
        return given[0]

    return run


def test_options_win_over_the_file(parse, tmp_path):
    config = tmp_path / "settings.toml"
    config.write_text('method = "pebl"\ncost = 9\nkeep = "日付"\nsnippets = false', "utf-8-sig")
    settings = parse(*CLASSIFY, "--config", config, "--method", "hard", "--alpha", "-0.5")
    assert (settings.method, settings.cost, settings.alpha) == ("hard", 9, -0.5)
    assert (settings.keep, settings.snippets, settings.overwrite) == (("日付",), False, False)


def test_words_need_no_examples(parse):
    assert parse("classify", *CLASSIFY[3:], "--word", "震災").word == ("震災",)


def test_repeatable_options(parse):
    settings = parse(*CLASSIFY, "--text-column", "title", "--text-column", "body")
    assert settings.text_column == ("title", "body")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (CLASSIFY[:-2], "--output is required"),
        (["classify", *CLASSIFY[3:]], "Give the examples"),
        (["classify", *CLASSIFY[3:]], "or start from a --word"),
        ([*CLASSIFY, "--word", "a", "--method", "hard"], "--word needs the method auto"),
        ([*CLASSIFY, "--method", "svm"], "--method 'svm' is not valid"),
        ([*CLASSIFY, "--alpha", "0"], "--alpha does not apply to the method auto"),
        ([*CLASSIFY, "--weighting", "tf"], "--weighting does not apply"),
        ([*CLASSIFY, "--method", "hard", "--strong-terms", "9"], "only to pebl"),
        ([*CLASSIFY, "--method", "hard", "--alpha", "1", "--top", "9"], "both set the threshold"),
        ([*CLASSIFY, "--cost", "0"], "--cost '0' is not valid"),
        ([*CLASSIFY, "--alpha", "nan"], "--alpha 'nan' is not valid"),
        ([*CLASSIFY, "--encoding", "klingon"], "try utf-8, cp932"),
        ([*CLASSIFY, "--max-empty", "0.1"], "--max-empty needs --target"),
        ([*CLASSIFY, "--top", "5", "--min-recall", "0.9"], "Give only one"),
        ([*CLASSIFY, "--method", "pebl", "--min-recall", "0.9"], "pebl estimates neither"),
        ([*CLASSIFY, "--config", "absent.toml"], "absent.toml"),
        ([*CLASSIFY, "--colour"], "No such option"),
    ],
)
def test_a_bad_setting_is_exit_2(arguments, message, capsys):
    assert cli.main(arguments) == 2
    assert message in capsys.readouterr().err


def test_an_unknown_key_is_an_error(tmp_path, capsys):
    (tmp_path / "settings.toml").write_text('metod = "pebl"')
    assert cli.main([*CLASSIFY, "--config", str(tmp_path / "settings.toml")]) == 2
    assert "no setting 'metod'. Did you mean 'method'?" in capsys.readouterr().err


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_every_option_has_help(command, capsys):
    assert all(field.description for field in cli.COMMANDS[command].model_fields.values())
    assert cli.main([*command.split(), "--help"]) == 0
    listed = re.findall(r"^  (--[\w-]+)", capsys.readouterr().out, re.M)
    assert len(listed) == len(set(listed))
    assert set(listed) >= set(map(flag, cli.COMMANDS[command].model_fields))


def test_the_help_of_classify_opens_with_ten_options(capsys):
    cli.main(["classify", "--help"])
    first = capsys.readouterr().out.partition("Options:")[2].partition("\n\n")[0]
    listed = re.findall(r"^  (--[\w-]+)", first, re.M)
    assert len(listed) == 10
    assert listed[:4] == ["--positives", "--word", "--unlabeled", "--output"]


def python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )


def test_neither_the_package_nor_its_help_imports_spark():
    code = "import sys, pulib.cli; pulib.cli.main(['--help']); pulib.PUClassifier"
    assert python(f"{code}; print('pyspark' in sys.modules)").stdout.endswith("False\n")


@pytest.mark.parametrize(
    ("environment", "message"),
    [({"JAVA_HOME": "/nowhere"}, "Spark needs Java"), ({"SPARK_REMOTE": "local"}, "Spark Connect")],
)
def test_an_unfit_environment_is_exit_2(environment, message):
    done = python(f"import sys, pulib.cli; sys.exit(pulib.cli.main({CLASSIFY}))", **environment)
    assert done.returncode == 2
    assert message in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("command", sorted({path.split()[0] for path in cli.COMMANDS}))
def test_every_command_has_a_job_that_runs(command):
    job = Path(__file__).parent.parent / "jobs" / f"{command}.py"
    done = subprocess.run([sys.executable, job, "--help"], capture_output=True, text=True)
    assert done.stdout.startswith(f"Usage: pulib {command} "), done.stderr


def test_an_option_turns_off_what_the_file_turns_on(parse, tmp_path):
    (tmp_path / "settings.toml").write_text("overwrite = true")
    config = ["--config", tmp_path / "settings.toml"]
    assert parse(*CLASSIFY, *config).overwrite
    assert not parse(*CLASSIFY, *config, "--no-overwrite").overwrite


def test_windows_is_told_of_wsl(monkeypatch, capsys):
    monkeypatch.setattr(cli, "sys", SimpleNamespace(platform="win32"))
    assert cli.main(CLASSIFY) == 2
    assert "WSL" in capsys.readouterr().err


PROGRAM = f"""
import signal, sys
from pulib import cli

def command(settings):
    try:
        {{}}
    except KeyboardInterrupt:
        raise RuntimeError("A library's own failure") from None

cli._load = lambda *_: command
cli.run_as_program(*{CLASSIFY})
print("returned")
"""


def test_a_job_that_succeeds_does_not_call_exit():
    assert python(PROGRAM.format("pass")).stdout == "returned\n"


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interrupt_is_130_whatever_a_library_makes_of_it(name):
    done = python(PROGRAM.format(f"signal.raise_signal(signal.{name})"))
    assert (done.returncode, done.stderr) == (130, "pulib: interrupted.\n")
