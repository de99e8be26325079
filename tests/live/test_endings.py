"""Every ending, through real sockets on an injected clock."""

import pytest

from blockfall.matches import interventions, uptime
from blockfall.models import LogEntry, Match, Player, RatingChange
from tests.support.conformance import conformance_record
from tests.support.matches import new_match, players_of, start, valid_record
from tests.support.sockets import play
from tests.support.waiting import wait_for


def ratings(match):
    return [round(player.rating) for player in players_of(match)]


@pytest.mark.parametrize(
    ("name", "expected_ratings"),
    [
        ("valid-out-by-overflow", [1741, 1259]),
        ("valid-out-by-hold", [1259, 1741]),
        ("valid-100-ms-apart-win", [1259, 1741]),
        ("valid-99-ms-apart-draw", [1500, 1500]),
        ("valid-limit-more-sent-beats-more-rows", [1259, 1741]),
        ("valid-resignation", [1741, 1259]),
        ("valid-garbage-ignored-until-overdue", [1741, 1259]),
    ],
)
def test_a_known_game_played_live_gives_the_known_record(clock, sit, name, expected_ratings):
    known = conformance_record(name)
    match = start(new_match(seed=known["seed"]))
    players = [sit(match, 0), sit(match, 1)]

    play(known["events"], players, clock)
    clock.advance(known["result"]["t"] - known["events"][-1]["t"])

    for socket in players:
        end = socket.expect_end()
        assert {key: end[key] for key in known["result"]} == known["result"]
        assert end["seed"] == known["seed"]
        assert [shift["after"] for shift in end["ratings"]] == expected_ratings
        assert socket.close_code() == 1000
    record = valid_record(match)
    assert (record["events"], record["result"]) == (known["events"], known["result"])
    assert ratings(match) == expected_ratings
    assert [player.rated_games for player in players_of(match)] == [1, 1]


def test_the_game_starts_three_seconds_after_the_second_ready(clock, sit):
    match = new_match()
    first, second = sit(match, 0), sit(match, 1)
    first.send("ready")
    assert second.expect("state")["ready"] == [True, False]
    clock.advance(5000)
    second.send("ready")
    assert first.expect("state", lambda s: all(s["ready"]))["starts_at"] == clock.now_ms() + 3000

    clock.advance(2999)
    first.send("place", **first.placement())
    assert first.expect("error")["code"] == "not_started"
    clock.advance(1)
    assert first.place()["event"]["t"] == 0


def test_never_pressing_ready_forfeits_and_is_rated(clock, sit):
    match = new_match()
    keen = sit(match, 1)
    keen.send("ready")
    keen.expect("state")
    clock.advance(60_000)

    assert keen.expect_end()["reason"] == "forfeit"
    record = valid_record(match)
    assert record["result"] == {"winner": 1, "reason": "forfeit", "t": 0}
    assert record["started_at"] is None
    assert ratings(match) == [1259, 1741]


def test_ready_counts_until_the_last_millisecond(clock, sit):
    match = new_match()
    socket = sit(match, 0)
    clock.advance(59_999)
    socket.send("ready")
    assert socket.expect("state")["ready"] == [True, False]


def test_resigning_in_the_countdown_ends_a_game_that_never_started(clock, sit):
    match = start(new_match(), ago_ms=-1000)
    socket = sit(match, 0)
    socket.send("resign")

    socket.expect_end()
    record = valid_record(match)
    assert (record["started_at"], record["events"]) == (None, [])
    assert record["result"] == {"winner": 1, "reason": "resignation", "t": 0}


def test_a_game_that_both_leave_open_is_abandoned_and_unrated(match, clock, sit):
    socket = sit(match, 0)
    clock.advance(1000)
    socket.place()
    clock.advance(60_000)

    end = socket.expect_end()
    assert (end["reason"], end["t"], end["ratings"]) == ("abandoned", 61_000, [None, None])
    valid_record(match)
    assert not RatingChange.objects.filter(seat__match=match).exists()


def test_a_deadline_inside_an_outage_voids_the_game(match, clock, sit):
    clock.advance(15_000)
    clock.advance(4000, outage=True)

    end = sit(match, 0).state["end"]
    assert (end["reason"], end["cause"]) == ("void", "outage")
    assert valid_record(match)["result"] == {"winner": None, "reason": "void", "t": 16_500}
    assert ratings(match) == [1500, 1500]


def test_an_outage_that_is_over_before_any_deadline_changes_nothing(match, clock, sit):
    clock.advance(9000, outage=True)
    socket = sit(match, 0)
    assert socket.place()["event"]["t"] == 9000
    clock.advance(7500)
    assert socket.expect("event")["event"]["type"] == "drop"


def test_coming_again_after_an_outage_gains_no_more_time(match, clock, sit):
    clock.advance(16_000, outage=True)
    for _ in range(3):
        sit(match, 0).close()
        wait_for(lambda: not match.seats.exclude(socket="").exists())
        clock.advance(3000)
    sit(match, 0)

    first = wait_for(LogEntry.objects.filter(match=match, seq=3).first)
    assert (first.kind, first.seat, first.t) == ("drop", 0, 16_500)
    assert Match.objects.get(pk=match.pk).shift_ms == 8500


@pytest.mark.parametrize("is_opponent_back", [True, False])
def test_a_deadline_waits_for_a_player_to_return(match, clock, sit, is_opponent_back):
    clock.advance(16_000, outage=True)
    uptime.beat()
    if is_opponent_back:
        sit(match, 1).place()
    clock.advance(3000)
    wait_for(Match.objects.filter(pk=match.pk, shift_ms=8500).exists)
    clock.advance(4000)

    assert sit(match, 0).place()["event"]["t"] == 14_500


def test_both_screens_hear_when_staff_stop_the_game(match, sit):
    players = [sit(match, 0), sit(match, 1)]
    assert interventions.void(match)
    assert [socket.expect_end()["reason"] for socket in players] == ["void", "void"]
    valid_record(match)


def test_two_resignations_at_once_end_the_game_once(match, sit):
    players = [sit(match, 0), sit(match, 1)]
    for socket in players:
        socket.send("resign")

    assert players[0].expect_end() == players[1].expect_end()
    assert len(valid_record(match)["events"]) == 1
    assert [p.rated_games for p in Player.objects.filter(seats__match=match)] == [1, 1]


def test_a_socket_that_comes_after_the_end_is_told_the_end(match, sit):
    loser = sit(match, 0)
    loser.send("resign")
    end = loser.expect_end()

    late = sit(match, 1)
    assert late.state["end"] == end
    assert late.close_code() == 1000
