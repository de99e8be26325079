"""Who plays whom next. No database."""

from collections.abc import Collection, Container, Sequence
from typing import NamedTuple

# After a game, to read the result and press Pause.
REST_SECONDS = 3
# Two who have just played each other wait this long for somebody else.
REPEAT_AFTER_SECONDS = 30
# At first an opponent is this many places away at most, or this share of the field.
NEAR_PLACES = 8
NEAR_SHARE = 0.2
# The distance grows by the whole field in this time.
WIDENS_SECONDS = 12


class Waiter(NamedTuple):
    id: int
    place: int
    seconds: float
    # Of two who became free together, the one who has waited more before goes first.
    earlier_seconds: float = 0
    last_opponent_id: int | None = None


class Pool(NamedTuple):
    waiting: Sequence[Waiter]
    # Those whose game is on, and those who have just finished one and are about to be free.
    playing: Collection[int] = ()
    resting: Collection[int] = ()
    kept_apart: Container[frozenset[int]] = ()


Pair = tuple[Waiter, Waiter]


def choose_pairs(pool: Pool) -> list[Pair]:
    """Whoever has waited longest chooses first, so the odd one out is first the next time."""
    queue = sorted(
        pool.waiting, key=lambda each: (-each.seconds, -each.earlier_seconds, each.place)
    )
    pairs, left_over = [], []
    while queue:
        first = queue.pop(0)
        fitting = [other for other in queue if _is_new(pool, first, other)]
        nearest = min(fitting, key=lambda other: _distance(first, other), default=None)
        if nearest and _distance(first, nearest) <= _reach(pool, first):
            queue.remove(nearest)
            pairs.append((first, nearest))
        else:
            left_over.append(first)
    while left_over:
        first = left_over.pop(0)
        for other in left_over:
            if _swap_into(pool, pairs, first, other) or _repeat(pool, pairs, first, other):
                left_over.remove(other)
                break
    return pairs


def _distance(first: Waiter, second: Waiter) -> int:
    return abs(first.place - second.place)


def _reach(pool: Pool, waiter: Waiter) -> float:
    field = len(pool.waiting) + len(pool.playing) + len(pool.resting)
    return max(NEAR_PLACES, field * NEAR_SHARE) + field * waiter.seconds / WIDENS_SECONDS


def _may_meet(pool: Pool, first_id: int, second_id: int) -> bool:
    return frozenset((first_id, second_id)) not in pool.kept_apart


def _is_new(pool: Pool, first: Waiter, second: Waiter) -> bool:
    is_repeat = first.id == second.last_opponent_id or second.id == first.last_opponent_id
    return not is_repeat and _may_meet(pool, first.id, second.id)


def _swap_into(pool: Pool, pairs: list[Pair], first: Waiter, second: Waiter) -> bool:
    """For two who cannot have each other: split up a pair, and give each of them one half."""
    if _is_new(pool, first, second):
        return False
    swaps = [
        (_distance(first, one) + _distance(second, other), index, one, other)
        for index, pair in enumerate(pairs)
        for one, other in (pair, pair[::-1])
        if _is_new(pool, first, one) and _is_new(pool, second, other)
    ]
    if swaps:
        _, index, one, other = min(swaps, key=lambda swap: swap[0])
        pairs[index : index + 1] = [(first, one), (second, other)]
    return bool(swaps)


def _repeat(pool: Pool, pairs: list[Pair], first: Waiter, second: Waiter) -> bool:
    """Pair two last opponents again, once nobody else can be expected."""
    if _is_new(pool, first, second) or not _may_meet(pool, first.id, second.id):
        return False
    both = first.id, second.id
    waiting = [each for each in pool.waiting if each.id not in both]
    if any(_is_new(pool, each, own) for each in waiting for own in (first, second)):
        return False
    others = [*pool.resting]
    if min(first.seconds, second.seconds) < REPEAT_AFTER_SECONDS:
        others += pool.playing
    if any(_may_meet(pool, pk, own) for pk in others for own in both):
        return False
    pairs.append((first, second))
    return True
