"""A bad message gets an error code and the true state, and changes nothing."""

import json

import pytest

from blockfall.models import LogEntry
from blockfall.rules.pieces import Pose
from tests.support.conformance import conformance_record
from tests.support.matches import new_match, start
from tests.support.sockets import play


def assert_refused(socket, match, code, send):
    entries = LogEntry.objects.filter(match=match).count()
    players = socket.state["players"]
    send()
    error = socket.expect("error")
    assert error["code"] == code
    assert error["state"]["players"] == players
    assert error["state"]["seq"] == entries == LogEntry.objects.filter(match=match).count()
    return error


def test_malformed_messages(match, sit):
    socket = sit(match, 0)
    lawful = {"type": "place", **socket.placement()}
    frames = ["", "{", "[]", "null", "{}", '{"type": "win"}', '{"type": "place"}', "[" * 3000]
    frames += [b"\x00\x01", json.dumps(lawful).encode()]
    wrong = [{"x": "3"}, {"x": 3.5}, {"keys": True}, {"keys": -1}, {"r": 4}, {"y": 10**30}]
    wrong += [{"piece": "G"}, {"seen": None}, {"type": ["place"]}, {"piece": "\ud800"}]
    for frame in frames + [json.dumps(lawful | change) for change in wrong]:
        assert_refused(socket, match, "malformed", lambda f=frame: socket.connection.send(f))
    assert socket.place()["seq"] == 3


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"y": 10}, "illegal_pose"),
        ({"y": 19}, "illegal_pose"),
        ({"x": 8}, "illegal_pose"),
        ({"x": -50, "y": -50}, "illegal_pose"),
        ({"piece": "I"}, "wrong_piece"),
        ({"seen": 1}, "bad_seen"),
        ({"n": 1}, "out_of_date"),
        ({"stack": 1}, "out_of_date"),
    ],
)
def test_illegal_placements(match, sit, change, code):
    socket = sit(match, 0)
    bad = socket.placement(**change)
    error = assert_refused(socket, match, code, lambda: socket.send("place", **bad))
    assert (error["about"], error["n"]) == ("place", bad["n"])


def test_a_placement_in_a_sealed_cavity_is_refused(clock, sit):
    known = conformance_record("invalid-sealed-cavity")
    *lawful, sealed = known["events"][:23]
    match = start(new_match(seed=known["seed"]))
    players = [sit(match, 0), sit(match, 1)]
    play(lawful, players, clock)

    socket = sit(match, sealed["seat"])
    pose = Pose(sealed["x"], sealed["y"], sealed["r"])
    assert socket.stack.fits(socket.me["piece"], pose)
    assert socket.stack.landing(socket.me["piece"], pose) == pose
    placement = socket.placement(pose)
    assert_refused(socket, match, "illegal_pose", lambda: socket.send("place", **placement))


def test_a_repeated_move_counts_once(match, sit):
    socket = sit(match, 0)
    placement = socket.placement()
    socket.place()
    assert_refused(socket, match, "repeated", lambda: socket.send("place", **placement))
    socket.hold()
    assert_refused(socket, match, "hold_used", lambda: socket.send("hold", **socket.about_piece()))
    assert_refused(socket, match, "already_ready", lambda: socket.send("ready"))


def test_a_pose_must_fit_and_be_about_the_falling_piece(match, sit):
    socket = sit(match, 0)
    for change, code in [({"x": 9}, "illegal_pose"), ({"piece": "T"}, "wrong_piece")]:
        pose = socket.at_pose(Pose(3, 0, 0)) | change
        assert_refused(socket, match, code, lambda pose=pose: socket.send("pose", **pose))


def test_no_move_counts_before_both_are_ready(clock, sit):
    match = new_match()
    socket = sit(match, 0)
    assert_refused(socket, match, "not_started", lambda: socket.send("hold", n=0, stack=0))


def test_once_a_player_is_out_they_cannot_move_and_nobody_can_resign(match, sit):
    player, opponent = sit(match, 0), sit(match, 1)
    while player.me["out_at"] is None:
        seq = player.place()["seq"]
    opponent.expect("event", lambda news: news["seq"] == seq)

    hold = player.about_piece()
    assert_refused(player, match, "not_playing", lambda: player.send("hold", **hold))
    assert_refused(opponent, match, "player_out", lambda: opponent.send("resign"))
    assert opponent.place()["event"]["type"] == "place"


def test_claims_about_rows_garbage_time_and_seat_are_ignored(match, sit):
    socket = sit(match, 0)
    news = socket.place(rows=4, sent=5, t=999, seat=1, winner=0)
    assert (news["event"]["t"], news["event"]["seat"], news["batch"]) == (0, 0, None)
    assert (news["player"]["rows"], news["player"]["sent"]) == (0, 0)
