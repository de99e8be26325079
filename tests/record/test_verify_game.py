import json
import os
import subprocess
import sys
from io import StringIO

import pytest
from django.core.management import call_command

from tests.support.conformance import EXPECTED, FOLDER
from tests.support.programs import ROOT

VALID = "valid-resignation.json"


def failed_verdicts(*paths):
    printed = StringIO()
    with pytest.raises(SystemExit) as stopped:
        call_command("verify_game", *paths, stdout=printed)
    assert stopped.value.code == 1
    return [json.loads(line) for line in printed.getvalue().splitlines()]


def test_every_file_gets_a_line_in_order(tmp_path):
    illegal, missing, folder, valid = failed_verdicts(
        FOLDER / "invalid-floating.json", tmp_path / "gone.json", tmp_path, FOLDER / VALID
    )
    assert (illegal["valid"], illegal["event"]) == (False, 9)
    assert (missing["valid"], missing["event"]) == (False, None)
    assert "gone.json cannot be read: No such file" in missing["error"]
    assert folder["code"] == "unreadable"
    assert valid == EXPECTED[VALID]


def test_an_endless_file_is_not_read_to_its_end():
    assert failed_verdicts("/dev/zero")[0]["code"] == "too_large"


def test_it_reads_a_pipe_and_needs_no_data_folder(tmp_path):
    environment = {"PATH": os.environ["PATH"], "BLOCKFALL_DATA_DIR": str(tmp_path / "data")}
    done = subprocess.run(
        [sys.executable, ROOT / "manage.py", "verify_game", "-"],
        input=(FOLDER / VALID).read_bytes(),
        env=environment,
        cwd=tmp_path,
        capture_output=True,
        timeout=120,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert json.loads(done.stdout) == EXPECTED[VALID]
    assert list(tmp_path.iterdir()) == []
