"""The seven pieces and the cells that they cover."""

from typing import Literal, NamedTuple

Piece = Literal["I", "O", "T", "S", "Z", "J", "L"]
Cell = tuple[int, int]

PIECES: tuple[Piece, ...] = ("I", "O", "T", "S", "Z", "J", "L")
TURNS = range(4)

_DRAWINGS: dict[Piece, tuple[str, ...]] = {
    "I": ("....", "####", "....", "...."),
    "O": ("##", "##"),
    "T": (".#.", "###", "..."),
    "S": (".##", "##.", "..."),
    "Z": ("##.", ".##", "..."),
    "J": ("#..", "###", "..."),
    "L": ("..#", "###", "..."),
}


class Pose(NamedTuple):
    """The top left corner of a piece's box, and its number of clockwise quarter turns."""

    x: int
    y: int
    r: int


def _turned(drawing: tuple[str, ...], turns: int) -> tuple[Cell, ...]:
    side = len(drawing)
    shape = [(col, row) for row in range(side) for col in range(side) if drawing[row][col] == "#"]
    for _ in range(turns):
        shape = [(side - 1 - row, col) for col, row in shape]
    return tuple(shape)


# SHAPES[piece][r] is the four (col, row) cells inside the piece's box.
SHAPES = {piece: tuple(_turned(_DRAWINGS[piece], r) for r in TURNS) for piece in PIECES}


def cells(piece: Piece, pose: Pose) -> list[Cell]:
    return [(pose.x + col, pose.y + row) for col, row in SHAPES[piece][pose.r]]


def spawn_pose(piece: Piece) -> Pose:
    return Pose(4 if piece == "O" else 3, 0, 0)
