"""Opponents on different web processes, joined by Redis and the database."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from redis import Redis

from blockfall import clock as app_clock
from blockfall.matches import sweeping
from blockfall.models import Heartbeat, LogEntry, RatingChange
from blockfall.rules.pieces import Pose
from tests.support import sockets, staged
from tests.support.clock import SKEW_VARIABLE
from tests.support.conformance import conformance_record
from tests.support.deployment import Deployment
from tests.support.matches import new_match, players_of, start, valid_record, write
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def deployment(shared_db, redis_server, tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("site"), REDIS_URL=redis_server.url) as deployment:
        for web in [deployment.web(wait=False) for _ in range(2)]:
            web.wait_until_ready()
        yield deployment


@pytest.fixture
def match(deployment, clock):
    return start(new_match(seed=sockets.SEED))


@pytest.fixture
def sit(deployment, closing):
    """Each seat on its own process, unless another is named."""

    def sit(match, seat, web=None):
        return closing(sockets.sit(deployment.processes[seat if web is None else web], match, seat))

    return sit


def hear_pose(player, opponent, pose):
    """Tell the pose until it gets through: the two processes may still be finding each other."""

    def heard():
        player.send("pose", **player.at_pose(pose))
        opponent.round_trip()
        return any(message["type"] == "pose" for message in opponent.heard)

    wait_for(heard)


def test_a_whole_game_crosses_processes(clock, sit):
    known = conformance_record("valid-out-by-overflow")
    match = start(new_match(seed=known["seed"]))
    players = [sit(match, 0), sit(match, 1)]

    sockets.play(known["events"], players, clock)
    clock.advance(1000)

    for socket in players:
        socket.expect_end()
        heard = [message["event"] for message in socket.heard if message["type"] == "event"]
        assert heard == known["events"]
    assert valid_record(match)["result"] == known["result"]


def test_either_process_drops_a_piece_where_it_stands(match, clock, sit):
    player, opponent = sit(match, 0), sit(match, 1)
    hear_pose(player, opponent, Pose(0, 5, 1))
    clock.advance(17_500)

    drop = opponent.expect("event")["event"]
    assert (drop["type"], drop["seat"], drop["t"], drop["x"]) == ("drop", 0, 16_500, 0)


def test_a_match_in_one_process_publishes_no_moves(match, sit, redis_server):
    def published():
        return redis.info("commandstats").get("cmdstat_publish", {}).get("calls", 0)

    player, opponent = sit(match, 0, web=0), sit(match, 1, web=0)
    with Redis.from_url(redis_server.url) as redis:
        before = published()
        for _ in range(30):
            player.send("pose", **player.at_pose(Pose(0, 5, 0)))
            opponent.expect("pose")
        assert published() - before <= 2, "Only the two greetings may still be on their way"


def test_a_tab_on_another_process_takes_over_the_seat(match, sit):
    first = sit(match, 0)
    second = sit(match, 0, web=1)
    assert first.close_code() == 4000
    assert second.place()["seq"] == 3


def test_presence_crosses_processes(match, sit):
    stayer = sit(match, 0)
    leaver = sit(match, 1)
    assert leaver.state["connected"] == stayer.expect("presence")["connected"] == [True, True]
    leaver.close()
    assert stayer.expect("presence")["connected"] == [True, False]


def test_a_changed_password_ends_the_sockets_rights(match, sit, settings, redis_server):
    layer = "channels_redis.pubsub.RedisPubSubChannelLayer"
    settings.CHANNEL_LAYERS = {
        "default": {"BACKEND": layer, "CONFIG": {"hosts": [redis_server.url]}}
    }
    socket = sit(match, 0)
    player = players_of(match)[0]
    player.user.set_password("something else")
    player.user.save()
    assert socket.close_code() == 4401


def test_top_out_resignation_and_sweep_race_to_one_ending(deployment, clock, sit, monkeypatch):
    rng = random.Random(1)
    for _ in range(8):
        match = start(new_match(seed=sockets.SEED))
        topping, resigning = sit(match, 0), sit(match, 1)
        for _ in range(sockets.DROPS_TO_TOP_OUT - 1):
            topping.place()
        with monkeypatch.context() as patch, ThreadPoolExecutor() as threads:
            # Only to this process's sweep is the game overdue and deserted.
            patch.setenv(SKEW_VARIABLE, "70000")
            Heartbeat.objects.filter(pk=Heartbeat.Part.WEB).update(at=app_clock.now())
            for socket, kind, fields in (
                (topping, "place", topping.placement()),
                (resigning, "resign", {}),
            ):
                threads.submit(send_after, rng.uniform(0, 0.02), socket, kind, fields)
            sweeping.sweep()
        clock.advance(70_000)

        result = valid_record(match)["result"]
        for socket in (topping, resigning):
            assert socket.close_code() == 1000
            assert result.items() <= socket.state["end"].items()
        assert LogEntry.objects.filter(match=match, kind="end").count() == 1
        rated = RatingChange.objects.filter(seat__match=match).count()
        assert [player.rated_games for player in players_of(match)] == [rated // 2] * 2
        assert rated == (2 if match.counts_for_ratings else 0)


def send_after(seconds, socket, kind, fields):
    time.sleep(seconds)  # To vary who wins the race; every order must give a lawful game.
    socket.send(kind, **fields)


def test_games_go_on_without_redis_and_hints_return_with_it(match, sit, redis_server):
    player, opponent = sit(match, 0), sit(match, 1)
    redis_server.kill()
    try:
        seq = player.place()["seq"]
        assert opponent.expect("event")["seq"] == seq
        returned = sit(match, 0)
        assert opponent.place()["seq"] == returned.expect("event")["seq"]
    finally:
        redis_server.start()
    hear_pose(returned, opponent, Pose(0, 5, 0))


def test_an_attack_that_crosses_late_does_not_rise_unseen(clock, sit):
    game = staged.played_game()
    count = next(n for n, state in enumerate(game.states[1:]) if state.players[0].received)
    attack = game.events[count]
    clock.freeze()
    match = start(new_match(seed=staged.SEED), ago_ms=attack.t + 2500)
    write(match, *game.events[:count])
    victim = sit(match, 0)
    pieces, move = victim.me["pieces"], victim.placement()
    write(match, attack)  # As by a process whose commit had stalled.
    victim.send("place", **move)
    while victim.me["pieces"] == pieces:
        victim.read()
    assert (victim.me["pieces"], victim.me["received"], victim.me["seen"]) == (pieces + 1, 1, 0)
