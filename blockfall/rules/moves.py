"""How a piece moves, and so which placements are legal.

The search for every reachable pose works on sets of poses, one integer for each number of
turns with a bit for each `(x, y)`. A shift moves all of them at once.
"""

from blockfall.rules.pieces import TURNS, Piece, Pose, spawn_pose
from blockfall.rules.stack import BIT_OFFSETS, HEIGHT, MARGIN, STRIDE, Stack, bit_index

NUDGES = (0, -1, 1, -2, 2)
CLOCKWISE = 1
ANTICLOCKWISE = -1

_LARGEST_BOX = 4


def shift(stack: Stack, piece: Piece, pose: Pose, dx: int, dy: int) -> Pose | None:
    moved = Pose(pose.x + dx, pose.y + dy, pose.r)
    return moved if stack.fits(piece, moved) else None


def turn(stack: Stack, piece: Piece, pose: Pose, direction: int) -> Pose | None:
    for nudge in NUDGES:
        turned = Pose(pose.x + nudge, pose.y, (pose.r + direction) % len(TURNS))
        if stack.fits(piece, turned):
            return turned
    return None


def is_reachable(stack: Stack, piece: Piece, pose: Pose) -> bool:
    if not stack.fits(piece, pose):
        return False
    # With room to turn and slide along the top, anything under open sky needs no search.
    top_is_open = stack.height <= HEIGHT - _LARGEST_BOX
    if top_is_open and stack.landing(piece, Pose(pose.x, 0, pose.r)).y >= pose.y:
        return True
    reached = _reachable(piece, _fitting(stack, piece))
    return bool(reached[pose.r] >> bit_index(pose.x, pose.y) & 1)


def is_legal_placement(stack: Stack, piece: Piece, pose: Pose) -> bool:
    return shift(stack, piece, pose, 0, 1) is None and is_reachable(stack, piece, pose)


def legal_placements(stack: Stack, piece: Piece) -> list[Pose]:
    fitting = _fitting(stack, piece)
    placements = []
    for r, reached in enumerate(_reachable(piece, fitting)):
        resting = reached & ~(fitting[r] >> STRIDE)
        while resting:
            index = resting.bit_length() - 1
            resting ^= 1 << index
            placements.append(Pose(index % STRIDE - MARGIN, index // STRIDE, r))
    return placements


def _fitting(stack: Stack, piece: Piece) -> list[int]:
    free = stack.free
    return [free >> a & free >> b & free >> c & free >> d for a, b, c, d in BIT_OFFSETS[piece]]


def _reachable(piece: Piece, fitting: list[int]) -> list[int]:
    spawn = spawn_pose(piece)
    reached = [fitting[0] & 1 << bit_index(spawn.x, spawn.y), 0, 0, 0]
    grown = {0}
    while grown:
        r = grown.pop()
        reached[r] = _slide_and_fall(reached[r], fitting[r])
        for direction in (CLOCKWISE, ANTICLOCKWISE):
            to = (r + direction) % len(TURNS)
            if new := _turn_all(reached[r], fitting[to]) & ~reached[to]:
                reached[to] |= new
                grown.add(to)
    return reached


def _slide_and_fall(poses: int, fitting: int) -> int:
    while (more := (poses | poses << 1 | poses >> 1 | poses << STRIDE) & fitting) != poses:
        poses = more
    return poses


def _turn_all(poses: int, fitting: int) -> int:
    turned = 0
    for nudge in NUDGES:
        taken = poses & _slide(fitting, -nudge)
        turned |= _slide(taken, nudge)
        poses ^= taken  # A pose takes the first nudge that fits, and no later one.
    return turned


def _slide(poses: int, dx: int) -> int:
    return poses << dx if dx >= 0 else poses >> -dx
