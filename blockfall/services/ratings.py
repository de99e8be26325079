"""Applies one result to both players' ratings."""

from collections.abc import Sequence
from datetime import datetime

from blockfall import signals
from blockfall.models import Match, Player, RatingChange, Seat
from blockfall.rating import rate_game


def rate_match(match: Match, seats: Sequence[Seat], ended_at: datetime) -> None:
    """The caller holds the lock on both seats' players."""
    before = [seat.player.rating_at(ended_at) for seat in seats]
    changes = []
    for seat, own, opponent in zip(seats, before, reversed(before), strict=True):
        if seat.score is None:
            raise ValueError("Only a win, a draw or a loss can be rated.")
        after = rate_game(own, opponent, seat.score)
        seat.player.take_rating(after, ended_at)
        seat.player.save(update_fields=Player.RATING_FIELDS)
        changes.append(
            RatingChange(
                seat=seat,
                before=own.value,
                after=after.value,
                deviation=after.deviation,
                volatility=after.volatility,
            )
        )
        signals.send_on_commit(
            signals.rating_changed,
            Player,
            player=seat.player,
            before=own.value,
            after=after.value,
            match=match,
        )
    RatingChange.objects.bulk_create(changes)
