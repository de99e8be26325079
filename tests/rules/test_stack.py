import pytest

from blockfall.rules.pieces import Pose
from blockfall.rules.stack import Stack
from tests.rules.boards import board, well


@pytest.mark.parametrize(
    ("r", "drawing"),
    [
        (0, "..L....... LLL....... .........."),
        (1, ".L........ .L........ .LL......."),
        (2, ".......... LLL....... L........."),
        (3, "LL........ .L........ .L........"),
    ],
)
def test_turns_are_clockwise(r, drawing):
    assert Stack().lock("L", Pose(0, 17, r)) == (board(drawing), 0)


def test_the_box_may_overhang_but_the_cells_may_not():
    assert [x for x in range(-20, 40) if Stack().fits("I", Pose(x, 0, 1))] == list(range(-2, 8))
    assert [y for y in range(-5, 40) if Stack().fits("I", Pose(0, y, 0))] == list(range(19))
    assert [r for r in range(-5, 9) if Stack().fits("T", Pose(3, 3, r))] == [0, 1, 2, 3]


def test_a_piece_lands_on_the_first_thing_below_it():
    stack = board("""
        ....G.....
        ..........
        ..........
    """)
    assert stack.landing("O", Pose(4, 0, 0)) == Pose(4, 15, 0)
    assert stack.landing("O", Pose(4, 18, 0)) == Pose(4, 18, 0)
    assert stack.landing("O", Pose(5, 0, 0)) == Pose(5, 18, 0)


def test_full_rows_vanish_and_the_rows_above_move_down_whole():
    stack = board("""
        T.........
        GGGGGGGGG.
        .SSSSSSSS.
        GGGGGGGGG.
    """)
    after = board("""
        T........I
        .SSSSSSSSI
    """)
    assert stack.lock("I", Pose(7, 16, 1)) == (after, 2)


def test_garbage_rises_from_below():
    after = board("""
        OO........
        GGG.GGGGGG
        GGG.GGGGGG
    """)
    assert board("OO........").rise(2, hole=3) == (after, False)


def test_only_a_cell_pushed_off_the_top_is_an_overflow():
    assert well(18).rise(2, hole=9) == (well(20), False)
    assert well(19).rise(2, hole=9) == (well(20), True)


def test_the_checksum_is_the_documented_one_and_tells_letters_apart():
    assert Stack().checksum == 2905486242
    assert board("S.........").checksum != board("Z.........").checksum
