"""A fumen is pages. Each has its field as a change from the last, an action, and maybe a comment.

Every number is written in base 64, lowest digit first.
"""

import string
from enum import IntFlag

from blockfall.rules.stack import EMPTY, GARBAGE, WIDTH

VERSION = "115"
DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"

# The field has 23 rows, top first, and one under the floor that can rise.
ROWS = 23
CELLS = (ROWS + 1) * WIDTH
LETTERS = f"{EMPTY}ILOZTJS{GARBAGE}"
# A run of cells is one number: (NO_CHANGE + its change in LETTERS) * CELLS + its length - 1.
NO_CHANGE = 8
SAME_FIELD = NO_CHANGE * CELLS + CELLS - 1
RUN_DIGITS = 2

# An action is one number: piece + 8 * (turn + 4 * (cell + CELLS * flags)).
ACTION_DIGITS = 3
FLAG_UNIT = 8 * 4 * CELLS

# A comment is its length, then its characters from the space up, four to a number in base 96.
LENGTH_DIGITS = 2
GROUP_DIGITS = 5
GROUP = 4
CHARACTERS = 96


class Flag(IntFlag):
    RISE = 1
    MIRROR = 2
    COLOURS = 4
    COMMENT = 8
    NO_LOCK = 16
