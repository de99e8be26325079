"""A database that goes silent, and a process that runs out of open files."""

import json
import resource
import signal
from contextlib import closing as closed_after

import psutil
import pytest
from websockets.sync.client import connect

from tests.lobby.scenes import LobbySocket
from tests.support import sockets
from tests.support.deployment import Deployment
from tests.support.waiting import wait_for
from tests.support.web import WebClient

pytestmark = pytest.mark.slow

MAKE_MATCH = """
import json
from tests.support.matches import new_match, players_of, start
from tests.support.members import session_cookie
match = start(new_match())
print(json.dumps([match.pk, session_cookie(players_of(match)[0].user)]))
"""


@pytest.fixture
def on_postgres(postgres_server, tmp_path, clock, closing):
    clock.resume()
    with Deployment(
        tmp_path, DATABASE_URL=postgres_server.create_database(tmp_path.name)
    ) as deployment:
        deployment.manage("migrate")
        web = deployment.web()
        made = deployment.manage("shell", "--no-imports", "--command", MAKE_MATCH)
        match_id, cookie = json.loads(made.stdout)
        player = closing(sockets.GameSocket(web, match_id, cookie=cookie))
        player.expect("state")
        player.place()
        yield web, player


def test_a_game_goes_on_over_new_connections_when_the_old_go_silent(on_postgres, postgres_server):
    web, player = on_postgres
    with postgres_server.silenced():
        player.send("place", **player.placement())
        player.expect("stall")
        assert player.expect_own_event()["event"]["keys"] == 1
        wait_for(lambda: WebClient(web.url).get("/healthz").status == 200)
    assert "gone silent" in web.log


def test_sigterm_does_not_wait_for_a_database_that_is_stuck(on_postgres, postgres_server):
    web, player = on_postgres
    with postgres_server.silenced(), postgres_server.stalled():
        player.send("place", **player.placement())
        player.expect("stall")
        web.popen.send_signal(signal.SIGTERM)
        assert web.popen.wait(20) == 0


def test_tabs_are_turned_away_with_a_reason_before_files_run_out(site, match, closing):
    psutil.Process(site.server.pid).rlimit(resource.RLIMIT_NOFILE, (256, 256))
    for _ in range(128):
        closing(closed_after(LobbySocket(site)))
    with connect(f"{site.ws_url}/ws/lobby/", proxy=None) as one_more:
        assert json.loads(one_more.recv(60)) == {"type": "limit", "limit": "OPEN_FILES"}
    assert closing(sockets.sit(site, match, 0)).place()["event"]["type"] == "place"
    assert "database" not in site.log
