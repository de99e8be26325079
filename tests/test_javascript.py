"""Runs each file of JavaScript tests in Node."""

import subprocess

import pytest

from tests.support import programs

FOLDER = programs.ROOT / "tests/js"
FILES = sorted(str(path.relative_to(FOLDER)) for path in FOLDER.rglob("*.test.js"))


@pytest.mark.parametrize("name", FILES)
def test_in_node(name):
    command = [programs.node(), "--test", "--test-reporter=spec", FOLDER / name]
    done = subprocess.run(command, cwd=programs.ROOT, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
