"""What each release stored must open whole in every later one."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from blockfall.record.verifying import Valid, verify_file
from tests.support.deployment import AS_SHIPPED, Deployment
from tests.support.waiting import wait_for
from tests.support.web import WebClient

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/database.sql"))

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def records_of(release):
    return {int(path.stem.removeprefix("record-")): path for path in release.glob("record-*.json")}


@each_release
def test_its_records_are_still_valid(release):
    verdicts = [verify_file(path.read_bytes()) for path in records_of(release).values()]
    assert {type(verdict) for verdict in verdicts} == {Valid}


@each_release
def test_its_database_opens_whole(release, tmp_path):
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(tmp_path / "data/blockfall.sqlite3")) as database:
        database.executescript((release / "database.sql").read_text())
    records = records_of(release)

    with Deployment(tmp_path, **AS_SHIPPED) as deployment:
        staff = WebClient(deployment.serve("--no-computer").url)
        staff.log_in("staff")
        for match_id, path in records.items():
            record = staff.get(f"/games/{match_id}/record.json")
            assert json.loads(record.text) == json.loads(path.read_text())
            assert staff.get(f"/games/{match_id}/").status == 200
            assert "Match" in staff.get(f"/admin/blockfall/match/{match_id}/change/").text
        for name, rating in json.loads((release / "ratings.json").read_text()).items():
            assert staff.get(f"/players/{name.replace(' ', '%20')}/").status == 200
            if rating != 1500:
                assert str(rating) in staff.get(f"/api/players/{name}/").text
        assert "Too quick." in staff.get("/admin/blockfall/report/1/change/").text

        live = f"/games/{max(records) + 1}/record.json"
        wait_for(lambda: staff.get(live).status == 200)
        assert json.loads(staff.get(live).text)["result"]["reason"] == "void"
        deployment.manage("rebuild_ratings", "--check")
