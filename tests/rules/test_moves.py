from collections import deque
from itertools import product
from random import Random

import pytest

from blockfall.rules.moves import (
    ANTICLOCKWISE,
    CLOCKWISE,
    is_legal_placement,
    is_reachable,
    legal_placements,
    turn,
)
from blockfall.rules.pieces import PIECES, Pose, cells, spawn_pose
from blockfall.rules.stack import Stack
from tests.rules.boards import board, random_stack


def test_a_turn_is_nudged_off_a_wall_by_one_or_two():
    assert turn(Stack(), "T", Pose(-1, 5, 1), CLOCKWISE) == Pose(0, 5, 2)
    assert turn(Stack(), "I", Pose(-2, 5, 1), ANTICLOCKWISE) == Pose(0, 5, 0)


def test_the_left_nudge_is_tried_first():
    assert turn(board("....G....."), "T", Pose(3, 17, 0), CLOCKWISE) == Pose(2, 17, 1)


def test_a_turn_is_never_nudged_up():
    assert turn(Stack(), "T", Pose(3, 18, 0), CLOCKWISE) is None


def test_a_tuck_is_legal_and_a_sealed_cavity_is_not():
    stack = board("""
        GG.....GGG
        .......G..
        .......G..
    """)
    assert is_legal_placement(stack, "O", Pose(0, 18, 0))
    assert stack.fits("O", Pose(8, 18, 0))
    assert not is_legal_placement(stack, "O", Pose(8, 18, 0))


def test_a_spin_is_legal():
    stack = board("""
        GGGG..GGGG
        GGG...GGGG
        GGGG.GGGGG
    """)
    assert is_legal_placement(stack, "T", Pose(3, 17, 2))


def test_a_placement_must_rest():
    assert is_reachable(Stack(), "T", Pose(3, 17, 0))
    assert not is_legal_placement(Stack(), "T", Pose(3, 17, 0))


def test_the_pose_must_be_reached_and_not_just_its_cells():
    stack = Stack.from_rows(["GGGGGGGGG."] * 18)
    assert set(cells("I", Pose(3, 0, 0))) == set(cells("I", Pose(3, -1, 2)))
    assert is_legal_placement(stack, "I", Pose(3, 0, 0))
    assert not is_legal_placement(stack, "I", Pose(3, -1, 2))


def plain_search(stack, piece):
    """Breadth first over letters, with none of the bit tricks that it checks."""
    empty = {(x, y) for y, row in enumerate(stack.rows) for x in range(10) if row[x] == "."}

    def first_that_fits(*poses):
        return [pose for pose in poses if empty.issuperset(cells(piece, pose))][:1]

    queue = deque(first_that_fits(spawn_pose(piece)))
    reached = set(queue)
    while queue:
        x, y, r = queue.popleft()
        moves = [[Pose(x - 1, y, r)], [Pose(x + 1, y, r)], [Pose(x, y + 1, r)]]
        moves += [[Pose(x + dx, y, (r + dr) % 4) for dx in (0, -1, 1, -2, 2)] for dr in (1, -1)]
        for tries in moves:
            new = set(first_that_fits(*tries)) - reached
            reached |= new
            queue.extend(new)
    return reached


@pytest.mark.parametrize("piece", PIECES)
def test_the_fast_search_finds_what_a_plain_one_does(piece):
    rng = Random(piece)
    every_pose = [Pose(*pose) for pose in product(range(-3, 11), range(-1, 21), range(4))]
    for _ in range(25):
        stack = random_stack(rng)
        reached = plain_search(stack, piece)
        resting = [pose for pose in reached if pose._replace(y=pose.y + 1) not in reached]
        assert {pose for pose in every_pose if is_reachable(stack, piece, pose)} == reached, stack
        assert sorted(legal_placements(stack, piece)) == sorted(resting), stack
