"""Stacks drawn as text, and seeded random ones."""

from blockfall.rules.seed import Seed
from blockfall.rules.stack import EMPTY, GARBAGE, HEIGHT, WIDTH, Stack

SEED = Seed(bytes(range(32)).hex())


def board(drawing):
    """The stack whose lowest rows are drawn."""
    return Stack.from_rows(drawing.split())


def well(rows):
    """Rows that lack only their last cell."""
    return Stack.from_rows(["GGGGGGGGG."] * rows)


def random_stack(rng):
    """Scattered cells, which make more overhangs and cavities than play does."""
    height, density = rng.randint(0, HEIGHT), rng.choice([0.08, 0.15, 0.25, 0.4])
    return Stack.from_rows(
        "".join(GARBAGE if rng.random() < density else EMPTY for _ in range(WIDTH))
        for _ in range(height)
    )
