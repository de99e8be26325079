"""Lays out a rating history for blockfall/players/chart.html, in percent of the plot."""

import math
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from blockfall.ladder.history import Moment

STEPS = (10, 20, 50, 100, 200, 500, 1000)
MOST_GAPS = 4


# Positions are strings, or a template would write them with the reader's decimal comma.
class Point(NamedTuple):
    x: str
    y: str
    band_x: str
    rating: int
    at: datetime


class Rule(NamedTuple):
    y: str
    rating: int


class Chart(NamedTuple):
    line: str
    points: list[Point]
    band_width: str
    rules: list[Rule]
    first: int
    lowest: int
    highest: int


def chart_of(moments: Sequence[Moment]) -> Chart | None:
    """One step to the right for each moment, from the rating before the first."""
    if not moments:
        return None
    ratings = [round(moments[0].before), *(round(moment.after) for moment in moments)]
    lowest, highest = min(ratings), max(ratings)
    step = next((step for step in STEPS if highest - lowest <= step * MOST_GAPS), STEPS[-1])
    bottom, top = math.floor((lowest - 1) / step) * step, math.ceil((highest + 1) / step) * step
    width = 100 / len(moments)

    def y(rating: int) -> str:
        return f"{100 * (top - rating) / (top - bottom):.2f}"

    return Chart(
        line=" ".join(f"{n * width:.2f},{y(rating)}" for n, rating in enumerate(ratings)),
        points=[
            Point(f"{n * width:.2f}", y(ratings[n]), f"{(n - 0.5) * width:.2f}", ratings[n], m.at)
            for n, m in enumerate(moments, 1)
        ],
        band_width=f"{width:.2f}",
        rules=[Rule(y(rating), rating) for rating in range(bottom, top + 1, step)],
        first=ratings[0],
        lowest=lowest,
        highest=highest,
    )
