import pytest

from blockfall.rules.duel import Duel, LastPose, Outage
from blockfall.rules.errors import Fault, IllegalError
from blockfall.rules.events import CalledOff, Drop, Hold, Outcome, Place, Ready, Reason
from blockfall.rules.pieces import Pose
from blockfall.rules.stack import Stack
from tests.rules.boards import SEED

MADE = 1_000_000
START = MADE + 5000
DEADLINE = START + 16_500
FIRST = SEED.pieces(0, 1)[0]

NEW = Duel.replay(SEED, MADE)
ONE_READY = NEW.apply(Ready(1000, seat=1))
BOTH_READY = ONE_READY.apply(Ready(2000, seat=0))


def entries(steps):
    return [step.entry for step in steps]


def fault(action, *arguments):
    with pytest.raises(IllegalError) as refused:
        action(*arguments)
    return refused.value.fault


def with_player(duel, seat, **fields):
    players = list(duel.game.players)
    players[seat] = players[seat]._replace(**fields)
    return duel._replace(game=duel.game._replace(players=tuple(players)))


class TestBeforeTheStart:
    def test_the_game_starts_three_seconds_after_the_second_press(self):
        assert ONE_READY.starts_at is None
        assert ONE_READY.apply(ONE_READY.press_ready(0, MADE + 2000)).starts_at == START
        assert fault(BOTH_READY.game_time, START - 1) is Fault.NOT_STARTED
        assert BOTH_READY.game_time(START) == 0

    def test_ready_counts_once(self):
        assert fault(ONE_READY.apply, Ready(1500, seat=1)) is Fault.ALREADY_READY

    def test_nobody_moves_until_both_are_ready(self):
        assert fault(ONE_READY.apply, Hold(0, seat=1)) is Fault.NOT_STARTED

    @pytest.mark.parametrize(
        ("duel", "winner", "reason"),
        [(NEW, None, Reason.ABANDONED), (ONE_READY, 1, Reason.FORFEIT)],
    )
    def test_the_wait_ends_after_a_minute(self, duel, winner, reason):
        assert duel.advance(MADE + 59_999) == []
        [step] = duel.advance(MADE + 60_000)
        assert step.duel.outcome == Outcome(0, winner, reason)
        assert (step.duel.ended_at, step.duel.due_at) == (MADE + 60_000, None)

    def test_a_press_at_the_last_moment_still_gets_its_countdown(self):
        duel = ONE_READY.apply(ONE_READY.press_ready(0, MADE + 59_999))
        assert (duel.starts_at, duel.advance(MADE + 63_000)) == (MADE + 62_999, [])

    def test_resigning_in_the_countdown_calls_the_match_off(self):
        duel = BOTH_READY.apply(BOTH_READY.resign(0, START - 1))
        assert (duel.outcome, duel.starts_at) == (Outcome(0, 1, Reason.RESIGNATION), None)


class TestTheClock:
    def test_it_drops_at_the_deadline_and_seat_0_first(self):
        assert BOTH_READY.advance(DEADLINE - 1) == []
        drops = entries(BOTH_READY.advance(DEADLINE))
        assert [(type(d), d.t, d.seat) for d in drops] == [(Drop, 16_500, 0), (Drop, 16_500, 1)]

    def test_a_piece_is_dropped_from_its_last_pose(self):
        poses = (None, LastPose(appearance=0, pose=Pose(0, 3, 1), t=900))
        untold, told = entries(BOTH_READY.advance(DEADLINE, poses))
        assert (untold.pose.r, told.pose) == (0, Stack().landing(FIRST, Pose(0, 3, 1)))

    def test_a_pose_from_before_a_hold_is_ignored(self):
        duel = BOTH_READY.apply(Hold(0, seat=0))
        poses = (LastPose(appearance=0, pose=Pose(0, 3, 1), t=0), None)
        assert duel.advance(DEADLINE, poses) == duel.advance(DEADLINE)

    def test_a_pose_that_cannot_be_reached_is_ignored(self):
        roofed = Stack.from_rows(["GGGGGGGGG.", "........G."] + [".........."] * 5)
        duel = with_player(BOTH_READY, 0, stack=roofed, piece="O")
        poses = (LastPose(appearance=0, pose=Pose(0, 16, 0), t=900), None)
        assert duel.advance(DEADLINE, poses)[0].entry.pose == Pose(4, 11, 0)

    def test_only_a_key_press_puts_off_abandonment(self):
        pose = Stack().landing(FIRST, Pose(3, 0, 0))
        for keys, ends_at in [(0, 60_000), (1, 60_700)]:
            duel = BOTH_READY.apply(Place(700, 0, FIRST, pose, keys, seen=0))
            assert duel.advance(START + 10**6)[-1].entry == Outcome(ends_at, None, Reason.ABANDONED)

    def test_game_time_never_runs_back(self):
        assert BOTH_READY.apply(Hold(500, seat=0)).game_time(START + 400) == 500

    def test_a_slow_clock_cannot_call_off_a_game_that_has_a_move(self):
        duel = BOTH_READY.apply(Hold(0, seat=0))
        assert not isinstance(duel.resign(1, START - 1), CalledOff)


class TestOutages:
    def test_a_deadline_inside_one_voids_the_game(self):
        steps = BOTH_READY.advance(DEADLINE + 9000, outages=[Outage(START, DEADLINE + 9000)])
        assert entries(steps) == [Outcome(16_500, None, Reason.VOID)]

    def test_one_that_is_over_before_the_deadline_changes_nothing(self):
        outages = [Outage(START, DEADLINE - 1)]
        assert BOTH_READY.advance(DEADLINE, outages=outages) == BOTH_READY.advance(DEADLINE)

    def test_nobody_forfeits_while_the_site_is_down(self):
        [step] = ONE_READY.advance(MADE + 70_000, outages=[Outage(MADE + 5000, MADE + 70_000)])
        assert step.duel.outcome == Outcome(0, None, Reason.VOID)

    def test_one_cannot_save_a_player_who_is_out(self):
        duel = with_player(BOTH_READY, 0, out_at=16_450)
        steps = duel.advance(DEADLINE + 9000, outages=[Outage(DEADLINE - 10, DEADLINE + 9000)])
        assert steps[-1].entry == Outcome(16_550, 1, Reason.TOP_OUT)


class TestTheEnd:
    def test_a_resignation_is_closed_by_the_next_clock_step(self):
        duel = BOTH_READY.apply(BOTH_READY.resign(1, START + 800))
        [step] = duel.advance(START + 800)
        assert step.entry == Outcome(800, 0, Reason.RESIGNATION)
        assert (step.duel.ended_at, step.duel.seq) == (START + 800, 4)

    def test_staff_can_void_before_and_after_the_start(self):
        assert NEW.apply(NEW.void(MADE + 9)).outcome == Outcome(0, None, Reason.VOID)
        assert BOTH_READY.apply(BOTH_READY.void(START + 9)).outcome == Outcome(9, None, Reason.VOID)

    def test_no_resignation_and_no_void_once_a_player_is_out(self):
        duel = with_player(BOTH_READY, 0, out_at=500)
        assert fault(duel.apply, duel.resign(1, START + 550)) is Fault.PLAYER_OUT
        assert fault(duel.apply, duel.void(START + 550)) is Fault.PLAYER_OUT
        assert fault(duel.apply, Hold(550, seat=0)) is Fault.NOT_PLAYING

    @pytest.mark.parametrize("entry", [Ready(20, 0), Hold(20, 0), CalledOff(20, 0, Reason.FORFEIT)])
    def test_nothing_follows_it(self, entry):
        ended = NEW.apply(NEW.void(MADE + 9))
        assert fault(ended.apply, entry) is Fault.GAME_OVER
        assert ended.advance(MADE + 10**6) == []
