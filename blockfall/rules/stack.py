"""A player's stack: what fits in it, and how rows vanish and rise.

The letters are for people. For speed the same cells are kept as bits of one integer, `STRIDE`
to a row with a margin on each side, so that one `&` tests a whole piece.
"""

from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

from blockfall.rules.pieces import SHAPES, TURNS, Piece, Pose, cells

WIDTH = 10
HEIGHT = 20
EMPTY = "."
GARBAGE = "G"

STRIDE = 16
MARGIN = 2  # How far a box can overhang on the left.

_EMPTY_ROW = EMPTY * WIDTH
_ROW_BITS = ((1 << WIDTH) - 1) << MARGIN
_ALL_BITS = sum(_ROW_BITS << (y * STRIDE) for y in range(HEIGHT))
_AS_BINARY = str.maketrans(EMPTY + GARBAGE + "".join(SHAPES), "0" + "1" * (1 + len(SHAPES)))

# BIT_OFFSETS[piece][r] is how far each of the four cells' bits lies from the bit of the pose.
BIT_OFFSETS = {
    piece: tuple(tuple(row * STRIDE + col for col, row in shape) for shape in shapes)
    for piece, shapes in SHAPES.items()
}
_MASKS = {
    piece: tuple(sum(1 << offset for offset in offsets) for offsets in turns)
    for piece, turns in BIT_OFFSETS.items()
}


def bit_index(x: int, y: int) -> int:
    return y * STRIDE + x + MARGIN


class Stack(NamedTuple):
    rows: tuple[str, ...] = (_EMPTY_ROW,) * HEIGHT
    free: int = _ALL_BITS

    @classmethod
    def from_rows(cls, rows: Iterable[str]) -> "Stack":
        """Build a stack from its lowest rows, top first; the rows above them are empty."""
        given = tuple(rows)
        whole = (_EMPTY_ROW,) * (HEIGHT - len(given)) + given
        filled = int((EMPTY * (STRIDE - WIDTH)).join(whole).translate(_AS_BINARY)[::-1], 2)
        return cls(whole, _ALL_BITS ^ (filled << MARGIN))

    def __str__(self) -> str:
        return "\n".join(self.rows)

    @property
    def checksum(self) -> int:
        """CRC-32 of the 200 letters, top row first."""
        return crc32("".join(self.rows).encode())

    @property
    def height(self) -> int:
        """How many rows there are from the floor to the highest filled cell."""
        filled = self.free ^ _ALL_BITS
        return HEIGHT - ((filled & -filled).bit_length() - 1) // STRIDE if filled else 0

    def fits(self, piece: Piece, pose: Pose) -> bool:
        x, y, r = pose
        # A box above the stack could hold a piece that fits, but no move leads there.
        if not (-MARGIN <= x < WIDTH and 0 <= y < HEIGHT and r in TURNS):
            return False
        mask = _MASKS[piece][r]
        return self.free >> bit_index(x, y) & mask == mask

    def landing(self, piece: Piece, pose: Pose) -> Pose:
        """Where a piece that fits at `pose` comes to rest when it falls straight down."""
        x, y, r = pose
        mask = _MASKS[piece][r]
        below = self.free >> bit_index(x, y + 1)
        while below & mask == mask:
            below >>= STRIDE
            y += 1
        return Pose(x, y, r)

    def lock(self, piece: Piece, pose: Pose) -> tuple["Stack", int]:
        """Fill the piece's cells and clear full rows. Gives the stack and how many vanished."""
        rows = list(self.rows)
        cleared = 0
        for x, y in cells(piece, pose):
            rows[y] = row = rows[y][:x] + piece + rows[y][x + 1 :]
            cleared += EMPTY not in row
        if cleared:
            return Stack.from_rows(row for row in rows if EMPTY in row), cleared
        mask = _MASKS[piece][pose.r] << bit_index(pose.x, pose.y)
        return Stack(tuple(rows), self.free ^ mask), 0

    def rise(self, lines: int, hole: int) -> tuple["Stack", bool]:
        """Push garbage in from below. Gives the stack and whether a cell went off the top."""
        garbage = GARBAGE * hole + EMPTY + GARBAGE * (WIDTH - 1 - hole)
        return Stack.from_rows(self.rows[lines:] + (garbage,) * lines), self.height + lines > HEIGHT
