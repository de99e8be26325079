"""Draws stacks and pieces as SVG, with no script and no style sheet."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django import template

from blockfall.rules.stack import EMPTY, Stack

register = template.Library()

CELL = 20  # Of the drawing's own units.
# The same as in base.css, which the admin does not load. Elsewhere pictures.css paints over them.
COLOURS = {
    "I": "#5fb7c4",
    "O": "#e3c05a",
    "T": "#b48ccb",
    "S": "#79be7e",
    "Z": "#d97b7b",
    "J": "#7a96d9",
    "L": "#de9a55",
    "G": "#6b717c",
}


class Corner(NamedTuple):
    x: int
    y: int


@register.inclusion_tag("blockfall/pictures/stack.html")
def stack_svg(
    stack: Stack | Sequence[str], label: str = "", cell: int = 12, incoming: int = 0
) -> dict[str, Any]:
    """Rows of letters, top first, at `cell` pixels a cell. Lower case is drawn as an outline.

    `incoming` lines of garbage are a red bar. A picture without a `label` is hidden from
    screen readers.
    """
    rows = stack.rows if isinstance(stack, Stack) else stack
    columns = max(map(len, rows), default=0)
    tiles: dict[str, list[Corner]] = defaultdict(list)
    outlines: dict[str, list[Corner]] = defaultdict(list)
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            if letter != EMPTY:
                group = outlines if letter.islower() else tiles
                group[letter.upper()].append(Corner(x * CELL, y * CELL))
    return {
        "label": label,
        "width": columns * cell,
        "height": len(rows) * cell,
        "right": columns * CELL,
        "bottom": len(rows) * CELL,
        "column_lines": range(CELL, columns * CELL, CELL),
        "row_lines": range(CELL, len(rows) * CELL, CELL),
        "bar": incoming * CELL,
        "tiles": [(letter, COLOURS[letter], at) for letter, at in tiles.items()],
        "outlines": [(letter, COLOURS[letter], at) for letter, at in outlines.items()],
    }
