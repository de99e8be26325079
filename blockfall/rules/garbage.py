"""Attacks, and the batches of garbage that they send and cancel."""

from typing import NamedTuple

FOUR = 4
ATTACK = (0, 0, 1, 2, 4)  # By the number of rows cleared.
FOUR_AFTER_FOUR_ATTACK = 5


class Batch(NamedTuple):
    """Garbage on its way: the `n`-th batch (from 0) sent to its player, at time `t`."""

    n: int
    lines: int
    hole: int
    t: int


def attack(cleared: int, *, after_four: bool) -> int:
    return FOUR_AFTER_FOUR_ATTACK if cleared == FOUR and after_four else ATTACK[cleared]


def cancel(incoming: tuple[Batch, ...], lines: int) -> tuple[tuple[Batch, ...], int]:
    """Spend `lines` on the oldest batches. Gives the batches and the lines that are left."""
    while incoming and lines >= incoming[0].lines:
        lines -= incoming[0].lines
        incoming = incoming[1:]
    if incoming and lines:
        return (incoming[0]._replace(lines=incoming[0].lines - lines), *incoming[1:]), 0
    return incoming, lines
