import pytest

from blockfall.rules.garbage import Batch
from blockfall.rules.pieces import Pose
from blockfall.rules.player import Player
from blockfall.rules.stack import Stack
from tests.rules.boards import SEED, board, well

IN_THE_WELL = Pose(7, 16, 1)


def fill_well(player, rows, seen=0):
    """Lock an upright I that clears `rows` rows."""
    return player._replace(stack=well(rows)).lock(SEED, 50, "I", IN_THE_WELL, seen, keys=1)


def facing(*lines, **fields):
    """A player with batches on their way; batch `n` has its hole in column `n`."""
    incoming = tuple(Batch(n, count, hole=n, t=0) for n, count in enumerate(lines))
    return Player("I", incoming=incoming, batch_times=(0,) * len(lines), **fields)


@pytest.mark.parametrize(
    ("clears", "sent"),
    [
        ([0], 0),
        ([1], 0),
        ([2], 1),
        ([3], 2),
        ([4], 4),
        ([4, 4, 4], 14),
        ([4, 0, 4], 9),
        ([4, 1, 4], 8),
    ],
)
def test_attack(clears, sent):
    player = Player("I")
    for rows in clears:
        player = fill_well(player, rows)
    assert (player.sent, player.rows, player.pieces) == (sent, sum(clears), len(clears))


def test_an_attack_cancels_the_oldest_lines_seen_or_not():
    player = fill_well(facing(1, 2, 4), rows=4)
    assert (player.incoming, player.sent) == ((Batch(2, lines=3, hole=2, t=0),), 0)


def test_only_the_remainder_is_sent():
    player = fill_well(facing(1), rows=4)
    assert (player.incoming, player.sent) == ((), 3)


def test_seen_batches_rise_oldest_first_even_after_a_clear():
    player = fill_well(facing(2, 1, 4), rows=1, seen=2)
    assert player.stack == board("""
        .........I
        .........I
        .........I
        .GGGGGGGGG
        .GGGGGGGGG
        G.GGGGGGGG
    """)
    assert [batch.n for batch in player.incoming] == [2]


def test_every_seen_batch_rises_even_after_an_overflow():
    player = fill_well(facing(5, 5, 5, 5, 1), rows=0, seen=5)
    assert (player.out_at, player.piece, player.incoming) == (50, None, ())
    assert player.stack.rows[-1] == "GGGG.GGGGG"


def test_the_last_piece_raises_nothing_and_brings_nothing_out():
    player = fill_well(facing(5, 5, 5, 5, pieces=299), rows=0, seen=4)
    assert (player.is_finished, player.out_at, player.piece) == (True, None, None)
    assert (player.stack.height, player.level) == (4, 12)


def test_a_piece_that_cannot_appear_puts_the_player_out():
    tower = Stack.from_rows(["....G....."] * 19)
    player = Player("I", stack=tower).lock(SEED, 50, "I", IN_THE_WELL, seen=0, keys=1)
    assert player.out_at == 50


def test_hold_takes_from_the_sequence_only_while_the_slot_is_empty():
    first, second, third, fourth = SEED.pieces(0, 4)
    player = Player.new(SEED).swap_hold(SEED, 10)
    assert (player.piece, player.hold, player.appeared_at) == (second, first, 10)
    player = player.lock(SEED, 20, second, Pose(0, 18, 0), 0, 1).swap_hold(SEED, 30)
    assert (player.piece, player.hold, player.preview(SEED)[0]) == (first, third, fourth)


@pytest.mark.parametrize(
    ("pieces", "deadline"), [(0, 16_500), (24, 16_500), (25, 13_700), (150, 6180), (175, 6000)]
)
def test_the_deadline_follows_the_level(pieces, deadline):
    assert Player("T", pieces=pieces, appeared_at=7).deadline == 7 + deadline


def test_a_batch_counts_as_seen_once_it_is_two_seconds_old():
    player = Player("T").receive(SEED, 100, lines=1)
    assert (player.least_seen(2099), player.least_seen(2100)) == (0, 1)
