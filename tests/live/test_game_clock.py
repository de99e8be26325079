"""The clock's state machine, with every fact in the test's hand."""

import pytest

from blockfall.live.timing.clock import GameClock
from blockfall.live.timing.facts import SeatRow, Stored, Time
from blockfall.live.timing.outages import Jump, wait_left
from blockfall.rules.duel import Duel
from tests.live.clock_room import DEADLINE, NEVER_CAME, START, Room
from tests.support import staged


@pytest.mark.parametrize("step", [-120_000, -500, 500, 120_000])
def test_a_step_changes_neither_game_time_nor_what_pages_are_told(step):
    room = Room()
    room.run(1000)
    room.jump(step, "stepped")
    room.run(1000)
    assert (room.t, room.clock.paused, room.clock.shift) == (2000, 0, step)


def test_a_job_that_waits_takes_the_clock_back_to_its_arrival():
    room = Room()
    room.run(1000)
    room.clock.work_on(room.clock.arrival())
    room.run(500)
    assert room.t == 1500
    room.run(5000)
    room.jump(3000, "stalled")
    room.clock.work_on(None)
    room.run(250)
    assert (room.t, room.clock.paused) == (1250, 8500)


@pytest.mark.parametrize("are_closed", [True, False])
def test_two_who_are_cut_off_together_are_waited_for_for_a_minute(are_closed):
    room = Room()
    room.run(15_000)
    for seat in (0, 1) * are_closed:
        assert room.close(seat).quiet_since is not None
    for _ in range(240):
        room.run(250, speaking=())
        assert room.clock.due_by() is None
    assert (room.t, room.clock.has_waited_too_long()) == (15_000, False)
    room.run(250, speaking=())
    assert room.clock.has_waited_too_long()


def test_once_one_of_them_is_back_the_other_has_ten_seconds():
    room = Room()
    room.close(0)
    room.close(1)
    room.run(40_000)
    room.come_back(0)
    room.run(9750)
    assert room.t == 0
    room.run(DEADLINE)
    assert room.clock.due_by() == START + DEADLINE


@pytest.mark.parametrize("how", ["closes", "cuts", "falls silent"])
def test_one_who_goes_alone_is_not_waited_for(how):
    room = Room()
    if how != "falls silent":
        room.close(0, on_purpose=how == "closes")
    room.run(DEADLINE, speaking=[1])
    assert (room.clock.shift, room.clock.due_by()) == (0, START + DEADLINE)


@pytest.mark.parametrize(("on_purpose", "apart"), [(True, 0), (False, 4750)])
def test_nor_is_one_who_follows_an_opponent_who_has_gone(on_purpose, apart):
    room = Room()
    room.close(0, on_purpose=on_purpose)
    room.run(apart)
    room.close(1)
    room.run(DEADLINE)
    assert (room.clock.shift, room.clock.due_by()) == (0, START + DEADLINE)


def test_two_who_keep_cutting_themselves_off_run_out_of_pauses():
    room = Room()
    for _ in range(6):
        assert not room.clock.has_waited_too_long()
        for seat in (0, 1):
            room.close(seat)
        room.run(50_250)
        is_over = room.clock.has_waited_too_long()
        for seat in (0, 1):
            room.come_back(seat)
    assert is_over


def test_a_seat_that_nobody_vouches_for_takes_the_clock_back_and_is_waited_for():
    room = Room(here=[0])
    room.run(5000, vouching=[1])
    room.run(30_000)
    assert (room.t, room.clock.has_waited_too_long()) == (5000, False)
    room.run(250)
    assert room.clock.has_waited_too_long()


def test_a_wait_for_a_player_does_not_excuse_their_next_absence():
    room = Room(here=[0])
    room.run(20_000)
    room.come_back(1)
    assert room.close(1).quiet_since is not None
    room.run(DEADLINE)
    assert (room.t, room.clock.is_waiting) == (DEADLINE, False)


def test_nor_does_a_wait_for_both():
    room = Room()
    for step in (room.close, room.come_back):
        step(0)
        step(1)
    room.close(1)
    room.run(5000)
    assert room.t == 5000


def test_only_a_socket_that_sat_through_a_long_stall_is_lost_by_it():
    room = Room()
    room.run(1000)
    room.jump(8000, "stalled")
    assert room.close(0) is None
    room.come_back(0)
    assert room.close(0).quiet_since is not None


def test_no_time_is_logged_that_forces_garbage_which_may_not_have_been_shown():
    game = staged.played_game()
    count = next(n for n, state in enumerate(game.states) if state.players[0].received)
    sent_at = game.events[count - 1].t
    room = Room(here=[1], events=game.events[:count], opens_at=sent_at)
    room.run(1000, vouching=[0])
    room.run(1000)
    assert (room.t, room.clock.is_waiting) == (sent_at + 1999, False)
    room.run(500, vouching=[0])
    assert room.t > sent_at + 2000


def test_only_the_process_that_hears_a_player_finds_them_late():
    room = Room(here=[1])
    room.run(DEADLINE + 250, vouching=[0])
    assert room.clock.due_by() is None
    assert room.clock.time_to_judge(room.clock.now) == START + DEADLINE - 1


@pytest.mark.parametrize(("gone_ms", "t"), [(8000, 8000), (25_000, DEADLINE - 2000)])
def test_a_player_whose_loss_no_room_saw_has_the_grace_left(gone_ms, t):
    rows = [SeatRow("dead", START, None, START)] * 2
    assert Room(here=[0], rows=rows, opens_at=gone_ms).t == t


@pytest.mark.parametrize("opponent", [NEVER_CAME, SeatRow("", START + 6000, START + 6000)])
def test_the_time_of_a_crash_is_given_back_once(opponent):
    rows = [SeatRow("dead", START + 16_000, None, START + 16_000), opponent]
    room = Room(here=(), rows=rows, opens_at=21_000)
    for _ in range(3):
        assert room.t == 16_000
        room.clock.restore(Stored(room.clock.shift, rows))


def test_a_stored_pause_does_not_make_a_leaver_seem_cut_off_with_a_lost_player():
    rows = [SeatRow("dead", START + 12_000, None, START + 12_000), SeatRow("", START, START + 3000)]
    room = Room(here=(), rows=rows, opens_at=17_000)
    room.clock.restore(Stored(7000, rows))
    assert room.t == 10_000


@pytest.mark.parametrize(("was_set", "start"), [(True, START), (False, None)])
def test_a_move_waits_for_the_start_if_the_clock_was_set_back_during_a_crash(was_set, start):
    rows = [SeatRow("dead", START + 1000, None, START + 1000, was_set)] * 2
    clock = Room(here=[0], rows=rows, opens_at=-600).clock
    assert clock.start_to_wait_for(clock.stamp()) == start


def test_a_shift_from_before_the_clock_was_set_back_does_not_take_two_minutes_off():
    room = Room()
    room.run(4000, speaking=())
    stored = room.clock.shift
    room.jump(-120_000, "stepped")
    room.clock.read(Stored(stored, room.rows))
    assert (room.t, room.clock.quiet_since(0)) == (0, START)


def test_a_clock_that_was_set_back_during_a_crash_goes_on_from_when_the_players_were_heard():
    rows = [SeatRow("dead", START + 14_000, None, START + 14_000, True)] * 2
    assert Room(here=[0], rows=rows, opens_at=-100_000).t == 14_000


def test_a_seat_that_was_heard_before_the_clock_was_set_back_does_not_take_two_minutes_off():
    room = Room(here=[0], rows=[NEVER_CAME, SeatRow("dead", START, None, START - 120_000, True)])
    room.run(2000)
    assert (room.t, room.clock.is_waiting) == (0, True)


@pytest.mark.parametrize("stored_shift", [0, 3000, 7000])
def test_time_that_may_never_have_passed_is_given_back_once(stored_shift):
    row = SeatRow("dead", START + 1000, None, START + 1000, is_age_in_doubt=True)
    room = Room(here=(), rows=[row] * 2, opens_at=8000)
    room.clock.restore(Stored(stored_shift, room.rows))
    room.come_back(0)
    room.come_back(1)
    assert room.t == 1000


@pytest.mark.parametrize(("down", "left"), [([], 0), ([Jump(START, START + 120_000)], 28_000)])
def test_a_new_room_does_not_renew_the_wait_for_a_lost_player(down, left):
    room = Room(here=(), rows=[NEVER_CAME, SeatRow("a", START, None, START)], opens_at=122_000)
    room.clock.restore(Stored(122_000, room.rows), down)
    room.come_back(0)
    room.run(left)
    assert room.clock.has_waited_too_long() == (not left)
    room.run(250)
    assert room.clock.has_waited_too_long()


def test_two_pages_that_are_cut_off_before_their_first_pings_are_waited_for():
    room = Room(here=[], rows=[NEVER_CAME] * 2)
    for seat in (0, 1):
        room.clock.seat_taken(seat, NEVER_CAME, pings=True)
    room.run(20_000)
    assert (room.t, room.clock.is_waiting) == (0, True)


@pytest.mark.parametrize("is_page", [True, False])
def test_a_socket_that_times_out_before_a_word_is_waited_for_if_it_would_have_pinged(is_page):
    room = Room(here=[1], rows=[NEVER_CAME] * 2)
    room.come_back(0, pings=is_page)
    room.run(21_000, speaking=[])
    for seat in (0, 1):
        room.close(seat)
    assert (wait_left(room.rows, room.time.now) is not None) == is_page


@pytest.mark.parametrize(
    ("comes_at", "left"), [(20_000, 40_000), (59_500, 10_000), (61_000, -1000)]
)
def test_whoever_comes_first_and_in_time_leaves_the_other_ten_seconds_for_ready(comes_at, left):
    duel = Duel.replay(staged.SEED, START, [])
    clock = GameClock(duel, Stored(0, [NEVER_CAME] * 2), Time(START + comes_at))
    clock.seat_taken(0, NEVER_CAME)
    assert duel.ready_by - clock.now == left


def test_a_pause_that_ends_a_whole_piece_before_the_last_entry_is_not_taken_for_a_step():
    game = staged.played_game()
    last = game.events[-2].t
    room = Room(events=game.events[:-1], opens_at=last)
    room.clock.read(Stored(DEADLINE, room.rows))
    assert room.t == last - DEADLINE


def test_the_clock_stands_while_a_silent_database_keeps_a_player_from_returning():
    room = Room(here=[1], rows=[NEVER_CAME] * 2)
    room.run(1000)
    for _ in range(10):
        room.jump(1000, "awake")
        room.clock.heard(1, is_ping=True)
    assert room.t == 1000
