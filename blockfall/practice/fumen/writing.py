from itertools import groupby
from urllib.parse import quote

from blockfall.practice.fumen import format as fumen
from blockfall.practice.fumen.format import Flag
from blockfall.practice.position import Position
from blockfall.rules.stack import EMPTY, WIDTH

LINE_LENGTH = 47


def write(position: Position) -> str:
    """The hold and the queue go in a quiz comment, and the incoming garbage after it."""
    comment = quote(_comment(position), safe="")
    flags = Flag.COLOURS | (Flag.COMMENT if comment else 0)
    text = f"v{fumen.VERSION}@{_field(position.rows)}"
    text += _number(flags * fumen.FLAG_UNIT, fumen.ACTION_DIGITS)
    if comment:
        text += _characters(comment)
    return "?".join(text[at : at + LINE_LENGTH] for at in range(0, len(text), LINE_LENGTH))


def _field(rows: tuple[str, ...]) -> str:
    if not rows:
        return _number(fumen.SAME_FIELD, fumen.RUN_DIGITS) + _number(0, 1)
    cells = ("".join(rows) + EMPTY * WIDTH).rjust(fumen.CELLS, EMPTY)
    runs = (
        (fumen.NO_CHANGE + fumen.LETTERS.index(letter)) * fumen.CELLS + len(list(run)) - 1
        for letter, run in groupby(cells)
    )
    return "".join(_number(run, fumen.RUN_DIGITS) for run in runs)


def _comment(position: Position) -> str:
    queue = "".join(position.queue)
    if not queue:
        return ""
    quiz = f"#Q=[{position.hold or ''}]({queue[0]}){queue[1:]}"
    garbage = ",".join(f"{lines}x{hole}" for lines, hole in position.garbage)
    return f"{quiz};garbage={garbage}" if garbage else quiz


def _characters(text: str) -> str:
    written = _number(len(text), fumen.LENGTH_DIGITS)
    for at in range(0, len(text), fumen.GROUP):
        group = enumerate(text[at : at + fumen.GROUP])
        value = sum((ord(each) - ord(" ")) * fumen.CHARACTERS**place for place, each in group)
        written += _number(value, fumen.GROUP_DIGITS)
    return written


def _number(value: int, digits: int) -> str:
    return "".join(fumen.DIGITS[value >> 6 * place & 63] for place in range(digits))
