"""The clock drops a piece where it stands, on time, whether its socket is open or gone."""

from blockfall.models import LogEntry, Seat
from blockfall.rules.pieces import Pose, spawn_pose
from tests.support.conformance import conformance_record
from tests.support.matches import new_match, start
from tests.support.sockets import play
from tests.support.waiting import wait_for

DEADLINE = 16_500
AT_THE_WALL = Pose(0, 5, 1)


def tell(socket, pose, witness):
    socket.send("pose", **socket.at_pose(pose))
    return witness.expect("pose")


def drop_of(socket, seat):
    event = socket.expect("event", lambda news: news["event"]["seat"] == seat)["event"]
    assert event["type"] == "drop"
    return event["t"], Pose(event["x"], event["y"], event["r"])


def test_a_placement_counts_until_the_last_millisecond(match, clock, sit):
    socket = sit(match, 0)
    clock.advance(DEADLINE - 1)
    assert socket.place()["event"]["type"] == "place"


def test_at_the_deadline_the_piece_drops_from_its_last_pose(match, clock, sit):
    player, opponent = sit(match, 0), sit(match, 1)
    told = tell(player, AT_THE_WALL, opponent)
    assert told == {"type": "pose", "seat": 0, "n": 0, "piece": "S", "x": 0, "y": 5, "r": 1, "t": 0}
    clock.advance(DEADLINE)

    assert drop_of(player, 0) == (DEADLINE, Pose(0, 17, 1))
    assert drop_of(player, 1) == (DEADLINE, Pose(3, 18, 0))


def test_a_drop_noticed_late_is_logged_at_its_deadline(match, clock, sit):
    socket = sit(match, 0)
    clock.advance(2 * DEADLINE + 700)
    assert [drop_of(socket, 0)[0] for _ in range(2)] == [DEADLINE, 2 * DEADLINE]


def test_a_pose_does_not_outlive_its_piece(match, clock, sit):
    player, opponent = sit(match, 0), sit(match, 1)
    tell(player, AT_THE_WALL, opponent)
    player.hold()
    clock.advance(DEADLINE)
    assert drop_of(player, 0) == (DEADLINE, Pose(4, 18, 0))


def test_the_piece_of_a_player_who_left_drops_where_it_stood(match, clock, sit):
    player, opponent = sit(match, 0), sit(match, 1)
    tell(player, AT_THE_WALL, opponent)
    player.close()
    assert opponent.expect("presence")["connected"] == [False, True]
    clock.advance(DEADLINE)
    assert drop_of(opponent, 0) == (DEADLINE, Pose(0, 17, 1))


def test_with_no_socket_left_the_sweep_drops_it_where_it_stood(match, clock, sit):
    player, opponent = sit(match, 0), sit(match, 1)
    tell(player, AT_THE_WALL, opponent)
    player.close()
    opponent.close()
    wait_for(lambda: not Seat.objects.filter(match=match).exclude(socket="").exists())
    clock.advance(DEADLINE + 2000)

    drop = wait_for(LogEntry.objects.filter(match=match, kind="drop", seat=0).first)
    assert (drop.t, drop.x, drop.y, drop.r) == (DEADLINE, 0, 17, 1)


def test_coming_back_restores_the_piece_and_gives_no_more_time(match, clock, sit):
    player, opponent = sit(match, 0), sit(match, 1)
    player.hold()
    clock.advance(4000)
    tell(player, AT_THE_WALL, opponent)
    queue = player.state["next"]
    player.close()

    back = sit(match, 0)
    assert (back.me["piece"], back.me["hold"], back.state["next"]) == ("O", "S", queue)
    assert back.me["pose"] == {"x": 0, "y": 5, "r": 1, "t": 4000}
    clock.advance(DEADLINE - 4000)
    assert drop_of(back, 0)[0] == DEADLINE


def test_moves_that_follow_a_dropped_piece_are_handed_back(match, clock, sit):
    socket = sit(match, 0)
    late = socket.placement(Pose(0, 18, 0))
    imagined, _ = socket.stack.lock("S", Pose(0, 18, 0))
    following = {**late, "n": 1, "stack": imagined.checksum, "piece": "O", "x": 8}
    clock.advance(DEADLINE)

    socket.send("place", **late)
    socket.send("place", **following)
    assert [socket.expect("error")["code"] for _ in range(2)] == ["repeated", "out_of_date"]
    assert socket.me["stack"][-2:] == ["....SS....", "...SS....."]


def test_overdue_garbage_rises_unseen_and_the_next_move_is_handed_back(clock, sit):
    known = conformance_record("valid-several-batches-rise")
    match = start(new_match(seed=known["seed"]))
    players = [sit(match, 0), sit(match, 1)]
    events = iter(known["events"])
    while not any(socket.state["players"][1 - n]["incoming"] for n, socket in enumerate(players)):
        event = next(events)
        play([event], players, clock)
    victim = sit(match, 1 - event["seat"])
    pose = victim.stack.landing(victim.me["piece"], spawn_pose(victim.me["piece"]))
    imagined, _ = victim.stack.lock(victim.me["piece"], pose)
    clock.advance(2000)

    news = victim.place(pose, seen=0)
    assert news["event"]["seen"] == 1
    assert "G" in news["player"]["stack"][-1]
    victim.send("place", **victim.placement(stack=imagined.checksum))
    assert victim.expect("error")["code"] == "out_of_date"
