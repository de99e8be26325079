"""Both players are cut off for about as long as the grace, but too briefly to seem quiet."""

import pytest

from tests.live.clock_room import DEADLINE, START, Room
from tests.support import staged


def after_an_attack(here):
    """Seat 1 has just attacked seat 0."""
    game = staged.played_game()
    count = next(n for n, state in enumerate(game.states) if state.players[0].received)
    return Room(here, game.events[:count], opens_at=game.events[count - 1].t)


def test_a_break_too_short_to_notice_gives_a_second_back_at_a_deadline():
    room = Room()
    room.run(DEADLINE - 2000)
    room.run(2750, speaking=())
    assert (room.clock.is_waiting, room.clock.due_by()) == (False, None)
    room.clock.heard(1, is_ping=True)
    assert room.t == DEADLINE - 1000
    room.run(1000, speaking=())
    assert room.clock.due_by() == START + DEADLINE


def test_a_player_who_is_silent_alone_at_a_deadline_gets_nothing_back():
    room = Room()
    room.run(DEADLINE - 2000)
    room.run(2750, speaking=[1])
    room.clock.heard(0, is_ping=False)
    assert (room.clock.shift, room.clock.is_unsure) == (0, False)


def test_a_late_move_after_a_silence_waits_for_news_from_the_opponents_process():
    room = Room(here=[0])
    room.run(DEADLINE - 2000, vouching=[1])
    room.run(2750, speaking=(), vouching=[1])
    room.clock.heard(0, is_ping=False)
    assert (room.clock.shift, room.clock.is_unsure) == (0, True)
    room.run(750, vouching=[1])
    assert (room.clock.shift, room.clock.is_unsure) == (0, False)
    assert room.clock.due_by() == START + DEADLINE


@pytest.mark.parametrize("first_back", [0, 1])
@pytest.mark.parametrize("ms", [1750, 2750])
def test_garbage_gets_a_second_to_arrive_after_a_break(first_back, ms):
    room = after_an_attack(here=[0, 1])
    sent_at = room.t
    room.run(ms, speaking=())
    room.clock.heard(first_back, is_ping=False)
    assert room.t == sent_at + 1000


def test_a_new_socket_ends_a_break_as_a_message_does():
    room = after_an_attack(here=[0, 1])
    sent_at = room.t
    room.close(0)
    room.run(2500, speaking=())
    room.come_back(0)
    assert room.t == sent_at + 1000


@pytest.mark.parametrize("here", [0, 1])
def test_news_of_the_first_message_after_a_break_counts_like_the_message(here):
    room = after_an_attack(here=[here])
    sent_at = room.t
    room.run(2250, speaking=(), vouching=[1 - here])
    room.clock.heard_elsewhere(1 - here, room.clock.now)
    assert room.t == sent_at + 1000


@pytest.mark.parametrize("silent", [0, 1])
def test_nobody_gains_time_by_being_silent_alone_after_an_attack(silent):
    together, apart = after_an_attack(here=[0, 1]), after_an_attack(here=[silent])
    for _ in range(11):
        together.run(250, speaking=[1 - silent])
        apart.run(250, speaking=(), vouching=[1 - silent])
        apart.clock.heard_elsewhere(1 - silent, apart.clock.now)
    for room in (together, apart):
        room.clock.heard(silent, is_ping=False)
        assert (room.clock.shift, room.clock.is_unsure) == (0, False)


def test_other_rooms_are_told_only_of_messages_near_a_deadline():
    room = Room()
    room.run(DEADLINE - 2000)
    assert not room.clock.heard(0, is_ping=True)
    room.run(250)
    assert room.clock.heard(0, is_ping=True)
    room = after_an_attack(here=[0])
    room.run(250, vouching=[1])
    assert room.clock.heard(0, is_ping=True)
