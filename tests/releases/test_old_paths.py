"""The import paths of 0.1.0 lead to today's own objects, and the project uses none of them."""

import re
import subprocess
import sys
from importlib import import_module

import pytest

from blockfall.old_paths import HOMES
from tests.support.programs import ROOT

MOVED = [(old, homes[0]) for old, homes in HOMES.items() if len(homes) == 1]
SPLIT = [(old, homes) for old, homes in HOMES.items() if len(homes) > 1]


def run(code):
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_a_moved_module_is_the_same_object_under_both_names():
    for old, home in [*MOVED, ("services.rebuild.running", "ladder.rebuild.running")]:
        module = import_module(f"blockfall.{old}")
        assert module is import_module(f"blockfall.{home}")
        assert module.__name__ == module.__spec__.name == f"blockfall.{home}"


def test_a_split_module_has_the_objects_of_each_home():
    for old, homes in SPLIT:
        module = import_module(f"blockfall.{old}")
        for home in (import_module(f"blockfall.{home}") for home in homes):
            own = [v for v in vars(home).values() if getattr(v, "__module__", "") == home.__name__]
            assert own
            assert all(getattr(module, each.__name__) is each for each in own)


def test_a_patch_under_an_old_name_reaches_the_code(monkeypatch):
    monkeypatch.setattr(import_module("blockfall.services.tokens"), "BOT_PREFIX", "patched_")
    assert import_module("blockfall.live.tokens").BOT_PREFIX == "patched_"


def test_a_name_that_never_existed_is_still_an_error():
    with pytest.raises(ModuleNotFoundError):
        import_module("blockfall.services.nothing")
    assert not hasattr(import_module("blockfall.services.offers"), "nothing")


def test_a_settings_module_can_import_the_schedule_without_django():
    assert "django" not in run("import sys, blockfall.schedule; print(*sys.modules)")


def test_the_old_name_first_still_gives_one_lobby():
    code = """
import django; django.setup()
from blockfall.live.lobby import lobby as old
from blockfall.lobby.consumer import lobby as new
print(old is new)
"""
    assert run(code) == ["True"]


def test_the_project_uses_no_old_path():
    old = "|".join(re.escape(path) for path in HOMES)
    moved_out = [path.rpartition(".") for path in HOMES if "." in path]
    by_name = "|".join(f"{package} import .*\\b{name}" for package, _, name in moved_out)
    use = re.compile(rf"\bblockfall\.({old}|{by_name})\b")
    files = [
        file
        for folder in ("blockfall", "site_config", "bench", "tests", "docs")
        for pattern in ("*.py", "*.md", "*.html")
        for file in (ROOT / folder).rglob(pattern)
        if not file.is_relative_to(ROOT / "tests/releases") and file != ROOT / "docs/python.md"
    ]
    assert len(files) > 300
    assert [str(file) for file in files if use.search(file.read_text())] == []
