import ast
from collections import Counter
from pathlib import Path

import pulib
from pulib.cli import COMMANDS

ROOT = Path(pulib.__file__).parent


def test_commands_holds_one_module_for_each_command():
    paths = (path.relative_to(ROOT / "commands") for path in (ROOT / "commands").rglob("[a-z]*.py"))
    assert {" ".join(path.with_suffix("").parts) for path in paths} == set(COMMANDS)


def test_no_class_name_is_used_twice():
    nodes = (node for path in ROOT.rglob("*.py") for node in ast.parse(path.read_bytes()).body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
