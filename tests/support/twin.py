"""Asks the JavaScript rules, in Node, what the tests ask the Python ones."""

import json
import subprocess
from base64 import b64encode
from pathlib import Path

from blockfall.record.verifying import verify_file
from tests.support import programs


def ask_javascript(question, subjects):
    """One answer for each subject. twin.js lists the questions."""
    command = [programs.node(), Path(__file__).with_suffix(".js"), question]
    done = subprocess.run(
        command, input=json.dumps(subjects), capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def javascript_verdicts(contents):
    return ask_javascript("verdict", [b64encode(content).decode() for content in contents])


def python_verdicts(contents):
    """Without the English, which JavaScript leaves to the pages."""
    verdicts = (verify_file(content).as_json() for content in contents)
    return [{key: verdict[key] for key in verdict if key != "error"} for verdict in verdicts]
