"""`run_computer` as a real process, against real web processes."""

import os
from types import SimpleNamespace

import psutil
import pytest

from blockfall.computer import seating
from blockfall.matches import interventions
from blockfall.matches.records import record_of
from blockfall.models import Heartbeat
from blockfall.record.verifying import Valid, verify
from tests.support.deployment import Deployment
from tests.support.matches import new_player
from tests.support.processes import free_port
from tests.support.sockets import sit
from tests.support.waiting import wait_for

LOWEST_PRIORITY = 19


@pytest.fixture(scope="module")
def deployment(shared_db, redis_server, tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("site"), REDIS_URL=redis_server.url) as deployment:
        yield deployment


@pytest.fixture(scope="module")
def web(deployment):
    return deployment.web()


@pytest.fixture
def other_web(deployment):
    with deployment.web() as server:
        yield server


@pytest.fixture(scope="module")
def process(deployment, web):
    """Its first address is a web process that is down."""
    process = deployment.computer(SimpleNamespace(url=f"http://127.0.0.1:{free_port()}"), web)
    wait_for(lambda: "ready to play" in process.log)
    return process


@pytest.fixture
def match(process):
    player = new_player()
    wait_for(lambda: not seating.why_unavailable())
    match = seating.start(player, "expert")
    yield match
    interventions.resign_current_match(player)


def begin(socket):
    socket.send("ready")
    socket.expect("state", lambda state: state["starts_at"])


def its_placement(socket):
    news = socket.expect("event", lambda news: news["event"]["seat"] and "keys" in news["event"])
    return news["player"]["pieces"]


def its_socket(match):
    return match.seats.get(number=1).socket


def test_it_plays_a_valid_game_with_a_member_in_another_web_process(other_web, process, match):
    with sit(other_web, match, 0) as socket:
        if not socket.state["ready"][1]:
            socket.expect("state", lambda state: state["ready"][1])
        begin(socket)
        while its_placement(socket) < 5:
            pass
        assert any(told["type"] == "pose" and told["seat"] == 1 for told in socket.heard)
        while socket.me["out_at"] is None:
            socket.place()
        end = socket.expect_end()
    assert (end["winner"], end["reason"], end["ratings"]) == (1, "top_out", [None, None])
    match.refresh_from_db()
    assert isinstance(verify(record_of(match)), Valid)
    assert "was refused" not in process.log
    assert psutil.Process(process.pid).nice() > min(os.nice(0), LOWEST_PRIORITY - 1)


def test_it_takes_its_seat_again_after_either_side_restarts(web, process, match, clock):
    with sit(web, match, 0) as socket:
        begin(socket)
        its_placement(socket)
        clock.freeze()  # However long a restart takes here, no deadline passes.
        process.kill()
        socket.expect("presence", lambda presence: not presence["connected"][1])
        process.start()
        its_placement(socket)
    web.kill()
    web.start()
    with sit(web, match, 0) as socket:
        assert its_placement(socket) >= 3


def test_the_game_waits_when_it_and_the_member_fall_silent_together(web, process, match):
    with sit(web, match, 0) as socket:
        begin(socket)
        its_placement(socket)
        with process.stalled():
            socket.round_trip()
            socket.expect("stall")


def test_of_two_processes_one_plays_and_the_other_stands_by(deployment, web, match, clock):
    with sit(web, match, 0) as socket:
        begin(socket)
        its_placement(socket)
        clock.freeze()
        first, second = its_socket(match), deployment.computer(web)
        taken_by = wait_for(lambda: (held := its_socket(match)) != first and held)
        for _ in range(2):
            socket.round_trip()
            its_placement(socket)
            its_placement(socket)
            assert its_socket(match) == taken_by
        second.stop()
        assert second.popen.returncode == 0
        wait_for(lambda: its_socket(match) not in ("", taken_by))
        socket.round_trip()
        its_placement(socket)


def test_one_that_the_site_refuses_says_so_and_offers_no_games(tmp_path, web, process):
    process.stop()
    Heartbeat.objects.filter(pk=Heartbeat.Part.COMPUTER).delete()
    with Deployment(tmp_path, BLOCKFALL_SECRET_KEY="another site's key") as stranger:
        stranger.computer(web)
        wait_for(lambda: "refused the token" in stranger.log)
        assert "not running" in seating.why_unavailable()
    process.start()
