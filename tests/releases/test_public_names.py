"""docs/python.md lists only names that exist, and its example runs."""

import re
from importlib import import_module

import pytest

from tests.support.members import new_member
from tests.support.programs import ROOT

PAGE = (ROOT / "docs/python.md").read_text()


def test_every_listed_name_can_be_imported():
    rows = re.findall(r"^\| `(blockfall[.\w]+)` \| (.+?) \|", PAGE, re.MULTILINE)
    assert len(rows) >= 12
    for path, names in rows:
        for name in re.findall(r"`(\w+)`", names):
            assert hasattr(import_module(path), name), f"{path}.{name}"


@pytest.mark.django_db
def test_the_example_seats_two_members():
    names = {"home": new_member(), "away": new_member()}
    exec(re.search(r"```python\n(.+?)```", PAGE, re.DOTALL)[1], names)
    seated = [seat.player.user for seat in names["match"].seats.all()]
    assert seated == [names["home"], names["away"]]
