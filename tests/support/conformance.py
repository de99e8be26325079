"""The conformance games: records judged by a separate implementation of the rules."""

import json

from tests.support.programs import ROOT

FOLDER = ROOT / "tests/conformance"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


def conformance_record(name):
    return json.loads((FOLDER / f"{name}.json").read_text())
