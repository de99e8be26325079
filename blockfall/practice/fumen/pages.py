"""Unpacks a fumen's digits into its pages."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from blockfall.practice.fumen import format as fumen
from blockfall.practice.fumen.format import Flag
from blockfall.practice.position import pieces_in
from blockfall.rules.pieces import Piece, Pose, cells
from blockfall.rules.stack import EMPTY, WIDTH

# Our turn for each of fumen's four. It draws I, S and Z on the same cells after a half turn.
TURNS = {"I": (0, 3, 0, 3), "O": (0, 0, 0, 0), "S": (2, 3, 2, 3), "Z": (2, 1, 2, 1)}
OTHER_TURNS = (2, 1, 0, 3)
_ABOVE_FLOOR = fumen.ROWS * WIDTH
_NO_LETTER = "?"
# Plain numbers, since an enum's operators would be much of the time of a long fumen.
_RISE, _MIRROR, _COMMENT, _NO_LOCK = map(int, (Flag.RISE, Flag.MIRROR, Flag.COMMENT, Flag.NO_LOCK))
_MOVING = _RISE | _MIRROR
_rows: Callable[[str], tuple[str, ...]] = itemgetter(
    *(slice(at, at + WIDTH) for at in range(0, fumen.CELLS, WIDTH))
)
_VALUES = {digit: value for value, digit in enumerate(fumen.DIGITS)}
# As JavaScript's `escape` writes a character.
_ESCAPE = re.compile(r"%u([0-9A-Fa-f]{4})|%([0-9A-Fa-f]{2})")


class CutOffError(Exception):
    """The digits end in the middle of a page."""


class DamagedError(Exception):
    """The digits say something that no page can."""


class Placement(NamedTuple):
    piece: Piece
    pose: Pose  # Its row counts from the top of fumen's field.


class FumenPage(NamedTuple):
    field: str  # Without the page's own piece.
    own: Placement | None
    locks: bool  # Whether its piece locks, and full rows go, on the way to the next page.
    comment: str | None  # None where the page has no new one.
    # How many digits have been read. None if later pages have been promised.
    may_end_at: int | None

    @property
    def rows(self) -> tuple[str, ...]:
        return _rows(self.field)[:-1]

    @property
    def placed(self) -> str:
        return self.own.piece if self.own and self.locks else ""


def pages_in(digits: str) -> Iterator[FumenPage]:
    reader, field, repeats, settled = _Reader(digits), EMPTY * fumen.CELLS, 0, ""
    while reader.has_more:
        if repeats:
            repeats -= 1
        else:
            field, repeats = reader.field(field)
        flags, rest = divmod(reader.number(fumen.ACTION_DIGITS), fumen.FLAG_UNIT)
        comment = reader.comment() if flags & _COMMENT else None
        own, locks = _placement(rest), not flags & _NO_LOCK
        yield FumenPage(field, own, locks, comment, None if repeats else reader.at)
        if locks and own:
            field = _filled(field, own)
        if locks and (field != settled or flags & _MOVING):
            field = _settled(field, flags)
            settled = "" if flags & _MOVING else field


class _Reader:
    def __init__(self, digits: str) -> None:
        self._digits, self.at = digits, 0

    @property
    def has_more(self) -> bool:
        return self.at < len(self._digits)

    def number(self, length: int) -> int:
        digits = self._digits[self.at : self.at + length]
        if len(digits) < length:
            raise CutOffError
        self.at += length
        value = 0
        for digit in digits[::-1]:
            value = value * 64 + _VALUES[digit]
        return value

    def field(self, before: str) -> tuple[str, int]:
        """The page's field, and how many pages after it leave theirs out as unchanged."""
        field = ""
        while len(field) < fumen.CELLS:
            run = self.number(fumen.RUN_DIGITS)
            if run == fumen.SAME_FIELD and not field:
                return before, self.number(1)
            change, last = divmod(run, fumen.CELLS)
            # Some tools write a last run that is too long, and viewers cut it.
            old = before[len(field) : len(field) + last + 1]
            field += old.translate(_changed_by(change))
            if _NO_LETTER in field:
                raise DamagedError
        return field, 0

    def comment(self) -> str:
        length, text = self.number(fumen.LENGTH_DIGITS), ""
        while len(text) < length:
            value = self.number(fumen.GROUP_DIGITS)
            for _ in range(fumen.GROUP):
                value, code = divmod(value, fumen.CHARACTERS)
                text += chr(ord(" ") + code)
        units = _ESCAPE.sub(lambda found: chr(int(found[1] or found[2], 16)), text[:length])
        return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@cache
def _changed_by(change: int) -> dict[int, str]:
    """What each letter becomes in a run."""
    letters = dict(enumerate(fumen.LETTERS))
    return {
        ord(letter): letters.get(index + change - fumen.NO_CHANGE, _NO_LETTER)
        for index, letter in letters.items()
    }


@cache
def _placement(action: int) -> Placement | None:
    """Shared, since thousands of new objects at once set off collections, and those stall games."""
    if not action % 8:
        return None
    [piece], (row, column) = pieces_in(fumen.LETTERS[action % 8]), divmod(action // 32, WIDTH)
    inset = 0 if piece == "O" else 1
    turn = TURNS.get(piece, OTHER_TURNS)[action // 8 % 4]
    return Placement(piece, Pose(column - inset, row - inset, turn))


def _filled(field: str, own: Placement) -> str:
    """As in viewers, a cell past a wall comes round to the other, and one past an end is lost."""
    for x, y in cells(*own):
        if 0 <= (at := (y - x // WIDTH) * WIDTH + x % WIDTH) < _ABOVE_FLOOR:
            field = field[:at] + own.piece + field[at + 1 :]
    return field


def _settled(field: str, flags: int) -> str:
    *rows, under = _rows(field)
    rows = [row for row in rows if EMPTY in row]
    if flags & _RISE:
        rows, under = [*rows, under][-fumen.ROWS :], EMPTY * WIDTH
    stack = "".join(rows[::-1])[::-1] if flags & _MIRROR else "".join(rows)
    return (stack + under).rjust(fumen.CELLS, EMPTY)
