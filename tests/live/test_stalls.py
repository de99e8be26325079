"""Time in which the site could not hear a player is never counted against them."""

import signal
import time

import pytest

from blockfall import clock as app_clock
from blockfall.live.timing.contact import WAIT_FOR_LOST_MS
from blockfall.models import Heartbeat, LogEntry, Match, Seat
from blockfall.rules.pieces import Pose
from blockfall.rules.player import PREVIEW_TOLD
from blockfall.rules.timing import COUNTDOWN_MS
from tests.support import sockets
from tests.support.deployment import Deployment
from tests.support.matches import new_match, start, valid_record
from tests.support.stalls import FIRST_DEADLINE, harm_done_by, log_locked
from tests.support.waiting import wait_for
from tests.support.web import WebClient


@pytest.fixture(scope="module")
def webs(shared_db, redis_server, tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("site"), REDIS_URL=redis_server.url) as deployment:
        yield [web.wait_until_ready() for web in [deployment.web(wait=False) for _ in range(2)]]


@pytest.fixture
def sit(webs, closing):
    yield lambda match, seat, web: closing(sockets.sit(webs[web], match, seat))
    for web in webs:
        if not web.running:
            web.start()


def test_a_stalled_process_harms_nobody(webs, clock):
    assert harm_done_by(webs[0].stalled(), 2.5, [webs[0], webs[0]]) == []


def test_a_stalled_database_harms_nobody(webs, clock):
    assert harm_done_by(log_locked(), 2.5, [webs[0], webs[0]]) == []


def test_the_opponents_process_waits_for_one_that_is_stalled(webs, clock):
    assert harm_done_by(webs[0].stalled(), 2.5, webs) == []


def test_players_and_the_proxy_are_told_of_a_stall_and_of_its_end(webs, clock, sit):
    match = start(new_match())
    player = sit(match, 0, web=0)
    starts_at = player.state["starts_at"]
    clock.resume()
    with log_locked():
        player.send("place", **player.placement())
        player.expect("stall")
        time.sleep(3)  # A health check that begins sooner waits for the database itself.
        assert WebClient(webs[0].url).get("/healthz").status == 503
    assert player.expect("state")["starts_at"] >= starts_at + 3000
    wait_for(lambda: WebClient(webs[0].url).get("/healthz").status == 200)
    wait_for(Match.objects.filter(pk=match.pk, shift_ms__gte=3000).exists)


def test_a_move_waits_for_a_start_that_a_stall_has_put_off(webs, clock, sit):
    player = sit(start(new_match(), ago_ms=-COUNTDOWN_MS), 0, web=0)
    clock.resume()
    player.round_trip()
    with webs[0].stalled():
        wait_for(lambda: clock.now_ms() >= player.state["starts_at"])
        player.send("pose", **player.at_pose(Pose(0, 5, 1)))
        player.send("place", **player.placement())
    # A player who has pinged and then stays silent for a countdown counts as cut off.
    wait_for(lambda: player.round_trip() and player.me["pieces"])
    assert [news["event"]["t"] for news in player.heard if news["type"] == "event"] == [0]
    assert clock.now_ms() >= player.state["starts_at"]


@pytest.mark.slow
def test_a_deadline_that_passes_while_a_players_process_is_gone_drops_nothing(webs, clock, sit):
    match = start(new_match(), ago_ms=FIRST_DEADLINE - 1000)
    sit(match, 0, web=0)
    opponent = sit(match, 1, web=1)
    opponent.place()
    webs[0].kill()
    clock.advance(5000)
    opponent.send("hold", **opponent.about_piece())
    assert opponent.expect("event")["event"]["type"] == "hold"

    assert sit(match, 0, web=1).place()["event"]["keys"] == 1
    assert not LogEntry.objects.filter(match=match, kind="drop").exists()


@pytest.mark.slow
def test_the_opponent_of_a_lost_player_gains_no_ground_and_the_game_ends_void(webs, clock, sit):
    match = start(new_match(seed=sockets.SEED))
    sit(match, 0, web=0)
    opponent = sit(match, 1, web=1)
    webs[0].kill()
    clock.resume()
    opponent.expect("stall")
    for _ in range(PREVIEW_TOLD):
        opponent.place()
    opponent.send("place", **opponent.placement())
    opponent.round_trip()
    clock.advance(WAIT_FOR_LOST_MS + 1)

    assert opponent.expect_end()["reason"] == "void"
    assert len(valid_record(match)["events"]) == PREVIEW_TOLD


def test_a_player_who_leaves_is_not_waited_for(webs, clock, sit):
    match = start(new_match())
    leaver, opponent = sit(match, 0, web=0), sit(match, 1, web=1)
    leaver.close()
    opponent.expect("presence", lambda news: not news["connected"][0])
    clock.advance(FIRST_DEADLINE)
    assert opponent.expect("event")["event"]["type"] == "drop"


@pytest.mark.slow
def test_sigterm_keeps_every_last_pose(webs, clock, sit):
    matches = [start(new_match(seed=sockets.SEED)) for _ in range(10)]
    for match in matches:
        player, opponent = sit(match, 0, web=0), sit(match, 1, web=0)
        player.send("pose", **player.at_pose(Pose(0, 5, 1)))
        opponent.expect("pose")
    webs[0].popen.send_signal(signal.SIGTERM)
    webs[0].popen.wait(60)

    saved = Seat.objects.filter(match__in=matches, number=0).values_list("last_pose", flat=True)
    assert [pose and pose[1] for pose in saved] == [[0, 5, 1]] * 10


@pytest.mark.slow
def test_game_time_and_the_heartbeat_go_on_when_the_clock_is_set_back(webs, clock, sit):
    match, deserted = (start(new_match(seed=sockets.SEED), ago_ms=1000) for _ in range(2))
    players = [sit(match, 0, web=0), sit(match, 1, web=1)]
    assert players[0].place()["event"]["t"] == 1000
    clock.advance(-120_000, outage=True)
    told = [socket.round_trip()["now"] for socket in players]
    assert min(told) >= clock.now_ms() + 120_000, "A page's idea of the time must not jump"

    wait_for(lambda: Heartbeat.objects.get(pk=Heartbeat.Part.WEB).at <= app_clock.now())
    wait_for(Match.objects.filter(pk=match.pk, shift_ms__lt=-119_000).exists)
    players.append(sit(deserted, 0, web=0))
    clock.advance(2000)
    for socket in players:
        assert 2000 <= socket.place()["event"]["t"] < 4000
    assert Match.objects.get(pk=match.pk).shift_ms > -121_000, "Two processes count a step once"


@pytest.mark.slow
def test_a_player_who_is_back_just_after_the_deadline_has_time_to_send_again(webs, clock, sit):
    match = start(new_match(), ago_ms=FIRST_DEADLINE - 1000)
    sit(match, 0, web=0)
    opponent = sit(match, 1, web=1)
    opponent.place()
    webs[0].kill()
    clock.advance(1300)
    back = sit(match, 0, web=1)
    assert back.place()["event"]["type"] == "place"
